import { addAbortListener } from 'node:events';
import {
  type Client,
  isGrpcServiceError,
  WorkflowFailedError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { Turns } from '../../artifacts-schema/run.ts';
import { updateNamed } from '../store/named.ts';
import type { Store } from '../store/store.ts';

export const isTemporalAway = (error: unknown): boolean =>
  isGrpcServiceError(error) || isGrpcServiceError((error as Error | undefined)?.cause);

export async function isRunning(temporal: Client, workflowId: string): Promise<boolean> {
  try {
    return (await temporal.workflow.getHandle(workflowId).describe()).status.name === 'RUNNING';
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}

/** Resolves when the workflow has closed, in whatever way. */
export async function closing(temporal: Client, workflowId: string, signal: AbortSignal): Promise<void> {
  // A worker's connection ignores abort signals, so the call is left to end by itself.
  const aborted = Promise.withResolvers<never>();
  const listener = addAbortListener(signal, () => aborted.reject(signal.reason));
  try {
    await Promise.race([temporal.workflow.getHandle(workflowId).result(), aborted.promise]);
  } catch (error) {
    if (!(error instanceof WorkflowFailedError || error instanceof WorkflowNotFoundError)) throw error;
  } finally {
    listener[Symbol.dispose]();
  }
}

/**
 * Joins the queue for a desktop or some data, and names the workflows that are ahead. A turn ends when its workflow closes, so
 * nothing has to be given back. The lease cannot do this job: it is free for a moment whenever the agent restarts.
 */
export async function joinQueue(store: Store, temporal: Client, wanted: string, workflowId: string) {
  let ahead: string[] = [];
  await updateNamed(store, Turns, `turns/${wanted}`, async (turns): Promise<Turns | undefined> => {
    const queue = turns?.queue ?? [];
    const place = queue.indexOf(workflowId);
    const earlier = place < 0 ? queue : queue.slice(0, place);
    const running = await Promise.all(earlier.map((id) => isRunning(temporal, id)));
    ahead = earlier.filter((_, index) => running[index]);
    return place < 0 ? { format: 'reprise.turns', version: 1, queue: [...ahead, workflowId] } : turns;
  });
  return ahead;
}
