import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { desktopIn, desktopServer, startOwnMachine } from '../support/own-machine.ts';
import { until } from '../support/until.ts';

async function startWineMachine() {
  const { bundleForWindows, startWineDesktop, windowsNode } = await import('../support/wine.ts');
  const wine = await startWineDesktop();
  const bundles = new Map<string, string>();
  async function start(program: string, ...args: string[]) {
    if (!bundles.has(program)) bundles.set(program, await bundleForWindows(program, wine.folder));
    return spawn(windowsNode, [bundles.get(program), ...args], {
      env: wine.env,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
  }
  return { ...wine, start };
}

/** Windows itself where the tests run on it, and otherwise Wine. */
export async function startWindowsRig() {
  const machine = await (process.platform === 'win32' ? startOwnMachine() : startWineMachine());
  const open = async (options?) => desktopIn(await machine.start(desktopServer), options);
  const witness = await open();
  let forms = 0;

  async function openForm(title = 'Form', left = 100) {
    const file = join(machine.folder, `form-${++forms}.json`);
    const child = await machine.start(
      join(import.meta.dirname, 'programs/form.ts'),
      file,
      title,
      String(left),
    );
    const exited = once(child, 'exit');
    const read = () => until(() => JSON.parse(readFileSync(file, 'utf8')));
    const { pid } = await read();
    const window = await until(async () => (await witness.windows()).find((one) => one.pid === pid));
    await witness.input.activate(window);
    await witness.caughtUp(window, AbortSignal.timeout(10_000));
    async function close() {
      child.kill('SIGKILL');
      await exited;
      await until(async () => !(await witness.windows()).some((one) => one.pid === pid));
    }
    return { window, read, close, centreOf: async (name) => centreOf((await read()).places[name]) };
  }

  async function stop() {
    await witness.end();
    await machine.stop();
  }

  return { ...machine, witness, open, openForm, stop };
}
