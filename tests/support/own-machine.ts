import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { openChannel } from './remote-calls.ts';
import { until } from './until.ts';

export const desktopServer = join(import.meta.dirname, 'serve-desktop.ts');

/** The backend of a process that runs `desktopServer`. */
async function desktopIn(child, options = {}) {
  const desktop = await openChannel({ input: child.stdout, output: child.stdin }).callRoot(options);
  const exited = once(child, 'exit');
  // A filter has to answer at once, and so cannot be called from the other process.
  async function elements(window, { name = () => true, ...filter } = {}) {
    const found = await desktop.accessibility.elements(window, filter.roles && filter);
    return found.filter((element) => name(element.name));
  }
  const end = () => (child.stdin.end(), exited);
  return { ...desktop, accessibility: { ...desktop.accessibility, elements }, end };
}

/** Through another `Desktop` than the one under test, these play a person. */
export function gesturesOf({ input }) {
  return {
    async press(...keys) {
      for (const key of keys) await input.key(key, true);
      for (const key of keys.toReversed()) await input.key(key, false);
    },
    async click(at) {
      await input.move(at);
      for (const down of [true, false]) await input.button('left', down);
    },
  };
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
  return { folder, start, person: gesturesOf(hands), stop };
}

/** A contract rig whose backends each run in a process of `server`. `startForm` is given the file to report to. */
export async function rigOn(machine, server: string, startForm) {
  const opened = [];
  async function open(options?) {
    opened.push(await desktopIn(await machine.start(server), options));
    return opened.at(-1);
  }
  const witness = await open();
  let forms = 0;

  async function openForm(...details) {
    const file = join(machine.folder, `form-${++forms}.json`);
    const before = (await witness.windows()).map(({ id }) => id);
    const child = await startForm(file, ...details);
    const exited = once(child, 'exit');
    const read = () => until(() => JSON.parse(readFileSync(file, 'utf8')));
    const find = async () =>
      (await witness.windows()).find(({ id, kind }) => kind === 'main' && !before.includes(id));
    await read();
    await witness.input.activate(await until(find));
    const window = await until(find);
    await witness.caughtUp?.(window, AbortSignal.timeout(10_000));
    async function close() {
      child.kill('SIGKILL');
      await exited;
      await until(async () => !(await witness.windows()).some(({ id }) => id === window.id));
    }
    return { window, read, close, centreOf: async (name) => centreOf((await read()).places[name]) };
  }

  async function stop() {
    await Promise.all(opened.map(({ end }) => end()));
    await machine.stop();
  }

  return { ...machine, witness, open, openForm, stop };
}
