import { spawn } from 'node:child_process';

import { join } from 'node:path';

import { desktopServer, rigOn, startOwnMachine } from '../support/own-machine.ts';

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
  const form = join(import.meta.dirname, 'programs/form.ts');
  return rigOn(machine, desktopServer, (file, title = 'Form', left = 100) =>
    machine.start(form, file, title, String(left)),
  );
}
