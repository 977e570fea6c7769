import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openChannel } from './remote-calls.ts';

export const desktopServer = join(import.meta.dirname, 'serve-desktop.ts');

/** The backend of a process that runs `desktopServer`. */
export async function desktopIn(child, options = {}) {
  const desktop = await openChannel({ input: child.stdout, output: child.stdin }).callRoot(options);
  const exited = once(child, 'exit');
  // The one call that answers at once cannot wait for another process. Neither backend has such events.
  const onChange = () => () => {};
  const end = () => (child.stdin.end(), exited);
  return { ...desktop, onChange, end };
}

/** A person, played by another `Desktop`, whose input the one under test did not send. */
export function personAt({ input }) {
  const wheels = { wheelUp: -1, wheelDown: 1 };
  const person = {
    key: input.key,
    move: input.move,
    button: (button, down) =>
      button in wheels ? down && input.wheel({ x: 0, y: wheels[button] }) : input.button(button, down),
    async press(...keys) {
      for (const key of keys) await input.key(key, true);
      for (const key of keys.toReversed()) await input.key(key, false);
    },
    async click(at, button = 'left') {
      await input.move(at);
      for (const down of [true, false]) await person.button(button, down);
    },
  };
  return person;
}

/** The real desktop of a Windows machine or a Mac, which these tests take over. */
export async function startOwnMachine() {
  const folder = await mkdtemp(join(tmpdir(), 'reprise-test-'));
  const start = async (program: string, ...args: string[]) =>
    spawn(process.execPath, [program, ...args], { stdio: ['pipe', 'pipe', 'inherit'] });
  const hands = await desktopIn(await start(desktopServer));
  async function stop() {
    await hands.end();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
  return { folder, start, person: personAt(hands), stop };
}
