// Lends a test this machine's own backend from a process of its own, as the agent would have it.
import { isMainThread } from 'node:worker_threads';
import { openChannel } from './remote-calls.ts';

const open = async (options) =>
  process.platform === 'darwin'
    ? (await import('../../targets/macos/desktop.ts')).openMacDesktop()
    : (await import('../../targets/windows/desktop.ts')).openWindowsDesktop(options);

if (isMainThread) {
  await openChannel({ input: process.stdin, output: process.stdout }, open).closed;
  process.exit(0);
}
await import('../../targets/windows/threads.ts');
