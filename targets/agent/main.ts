import { Console } from 'node:console';
import { isMainThread } from 'node:worker_threads';
import type { Streams } from '../wire/calls.ts';
import { guard } from './guardian.ts';
import { serveDesktop } from './serve-desktop.ts';
import { serveSsh } from './serve-ssh.ts';
import { awaitBridge } from './session-bridge.ts';

const program = import.meta.filename;

/** Asked to end, the agent does what it does when its caller goes: it lets go of everything first. */
function endedBySignals(streams: Streams): Streams {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => streams.input.destroy());
  return streams;
}

async function run([mode, ticket = '']: string[]): Promise<void> {
  if (mode === 'guard') return guard();
  const streams =
    mode === 'session' ? await awaitBridge(ticket) : { input: process.stdin, output: process.stdout };
  if (streams) await (mode === 'ssh' ? serveSsh : serveDesktop)(endedBySignals(streams), program);
}

// Standard output carries frames, and a library's chatter would break them.
globalThis.console = new Console(process.stderr);
if (isMainThread) {
  await run(process.argv.slice(2));
  process.exit(0);
}
// The Windows backend's threads start from this same file, which is all there is of a bundle.
await import('../windows/threads.ts');
