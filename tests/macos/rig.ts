import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { startTestDesktop } from '../support/desktop.ts';
import { desktopServer, rigOn, startOwnMachine } from '../support/own-machine.ts';

export const onMac = process.platform === 'darwin';

async function startXvfbMachine() {
  const desktop = await startTestDesktop();
  const start = async (program: string) =>
    spawn(process.execPath, [program], { env: desktop.env, stdio: ['pipe', 'pipe', 'inherit'] });
  return { ...desktop, start };
}

/** The Mac itself where the tests run on one, and otherwise the nut-js parts under Xvfb. */
export async function startMacRig() {
  const machine = await (onMac ? startOwnMachine() : startXvfbMachine());
  const server = onMac ? desktopServer : join(import.meta.dirname, 'serve-nut-surface.ts');
  const form = join(import.meta.dirname, '../fixtures/form-tk.py');
  const python = onMac ? 'python3' : '/usr/bin/python3';
  return rigOn(machine, server, async (file) =>
    spawn(python, [form, file], { env: machine.env, stdio: 'ignore' }),
  );
}
