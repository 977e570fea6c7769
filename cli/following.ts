import { messageOf } from '../artifacts-schema/errors.ts';
import { exitCodes } from '../artifacts-schema/outcome.ts';
import type { Wait } from '../artifacts-schema/run.ts';
import { askUntilAnswered, callStack } from '../workers/client/session.ts';
import { progress } from './output.ts';

export function describeWait({ kind, message }: Wait, id: string): string {
  if (kind === 'person')
    return `Paused: ${message} To go on, run "reprise resume ${id}". To end it, "reprise stop ${id}".`;
  if (kind === 'approval') return `Waiting: ${message} To refuse it, "reprise stop ${id}".`;
  if (kind === 'secret') return `Waiting: ${message} Run "reprise resume ${id}" to give it again.`;
  return `Waiting: ${message} It will go on by itself.`;
}

export const throughRestarts = <T>(ask: () => Promise<T>): Promise<T> =>
  askUntilAnswered(ask, () => progress('The worker has gone. Waiting for the next one.'));

/** Ctrl+C stops the work, once it has started, and a second one leaves without waiting for its receipt. */
export async function stoppable<T>(
  start: () => Promise<string>,
  follow: (id: string) => Promise<T>,
): Promise<T> {
  const started = start();
  const leave = () => process.exit(exitCodes.canceled);
  function stop(): void {
    process.once('SIGINT', leave);
    progress('Stopping.');
    started.then((id) => callStack('stop', { id })).catch((error: unknown) => progress(messageOf(error)));
  }
  process.once('SIGINT', stop);
  try {
    const id = await started;
    return await throughRestarts(() => follow(id));
  } finally {
    process.off('SIGINT', stop).off('SIGINT', leave);
  }
}
