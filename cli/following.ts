import { exitCodes } from '../artifacts-schema/outcome.ts';
import type { Wait } from '../artifacts-schema/run.ts';
import { type Attending, untilEnded } from '../workers/client/following.ts';
import { askUntilAnswered } from '../workers/client/session.ts';
import { progress } from './output.ts';
import { secretPrompt } from './prompts.ts';

export function describeWait({ kind, message }: Wait, id: string): string {
  if (kind === 'person')
    return `Paused: ${message} To go on, run "reprise resume ${id}". To end it, "reprise stop ${id}".`;
  if (kind === 'approval') return `Waiting: ${message} To refuse it, "reprise stop ${id}".`;
  if (kind === 'secret') return `Waiting: ${message} Run "reprise resume ${id}" to give it again.`;
  return `Waiting: ${message} It will go on by itself.`;
}

const onRestart = () => progress('The worker has gone. Waiting for the next one.');

export const throughRestarts = <T>(ask: () => Promise<T>): Promise<T> => askUntilAnswered(ask, onRestart);

/** Ctrl+C stops the work, once it has started, and a second one leaves without waiting for its receipt. */
export async function attended<T>(work: (attending: Attending) => Promise<T>): Promise<T> {
  const interrupt = new AbortController();
  const leave = () => process.exit(exitCodes.canceled);
  function stop(): void {
    process.once('SIGINT', leave);
    progress('Stopping.');
    interrupt.abort();
  }
  process.once('SIGINT', stop);
  try {
    return await work({ signal: interrupt.signal, onRestart, askSecret: secretPrompt() });
  } finally {
    process.off('SIGINT', stop).off('SIGINT', leave);
  }
}

export const stoppable = <T>(start: () => Promise<string>, follow: (id: string) => Promise<T>): Promise<T> =>
  attended(async (attending) => {
    const id = await start();
    return untilEnded(id, () => follow(id), attending);
  });
