import { getNamed, removeName, updateNamed } from '../../activities/store/named.ts';
import type { ArtifactSchema } from '../../artifacts-schema/artifact.ts';
import type { Stack } from '../stack/stack.ts';
import { awaitClosing, startWorkflow } from './starting.ts';

/**
 * Stores a job, waits for the workflow that it authorises, and gives the job as that left it. The authority ends with
 * the wait. After a worker's death, the same call picks the wait up again.
 */
export async function carryOutJob<Job>(
  stack: Stack,
  type: string,
  workflow: Parameters<typeof startWorkflow>[2],
  { schema, name, job }: { schema: ArtifactSchema<Job>; name: string; job: Job },
  signal: AbortSignal,
): Promise<Job | undefined> {
  const { store, temporal } = stack;
  await updateNamed(store, schema, name, (earlier) => earlier ?? job);
  try {
    await startWorkflow(stack, type, workflow);
    await awaitClosing(stack, workflow.workflowId, signal);
    return await getNamed(store, schema, name);
  } finally {
    await removeName(store, name);
    if (signal.aborted)
      await temporal.workflow
        .getHandle(workflow.workflowId)
        .cancel()
        .catch(() => {});
  }
}
