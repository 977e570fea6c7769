import { ApplicationFailure, Context } from '@temporalio/activity';
import { messageOf } from '../../artifacts-schema/errors.ts';

// Cancellation arrives only in answer to a heartbeat.
const heartbeatMs = 100;

export function currentWorkflow(): { workflowId: string; runId: string } {
  const execution = Context.current().info.workflowExecution;
  if (!execution) throw unauthorized();
  return execution;
}

export const unauthorized = (): ApplicationFailure =>
  ApplicationFailure.nonRetryable(
    'The store holds no open request for this execution. Start the work with the reprise command.',
    'Unauthorized',
  );

/** Heartbeats during the work, and keeps what its errors say, which may be private, out of the history. */
export async function discreetly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const context = Context.current();
  const heartbeats = setInterval(() => context.heartbeat(), heartbeatMs);
  try {
    return await work(context.cancellationSignal);
  } catch (error) {
    if (context.cancellationSignal.aborted) throw withoutStack(context.cancellationSignal.reason);
    if (error instanceof ApplicationFailure) throw withoutStack(error);
    context.log.error(messageOf(error));
    throw withoutStack(
      ApplicationFailure.retryable('The worker could not do this. Its log says why.', 'Fault'),
    );
  } finally {
    clearInterval(heartbeats);
  }
}

// A stack names the folder that Reprise is installed in.
const withoutStack = (error: unknown) => Object.assign(error as Error, { stack: '' });
