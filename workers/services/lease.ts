import { UsageError } from '../../artifacts-schema/errors.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { type AgentConnection, keepLease } from '../../targets/client/connect-agent.ts';

/** Keeps runs off a desktop while something other than a run uses it. */
export async function withLease<T>(agent: AgentConnection, work: () => Promise<T>): Promise<T> {
  const lease = newWorkflowId('record');
  const { status } = await agent.call('acquire', { lease, policy: 'observe' });
  if (status !== 'acquired') {
    throw new UsageError(
      'A run or another recording has this desktop. Wait for it to end, or use "reprise stop".',
    );
  }
  const stopKeeping = keepLease(agent, lease);
  try {
    return await work();
  } finally {
    stopKeeping();
    await agent.call('release', { lease }).catch(() => {});
  }
}
