import { proxyActivities } from '@temporalio/workflow';
import type { CompileActivities } from '../activities/compile/compile-activities.ts';

const { compileDraft } = proxyActivities<CompileActivities>({
  summary: 'Compile the trace into a draft',
  startToCloseTimeout: '1 hour',
  // Comparing frames can keep the worker from heartbeating for a while.
  heartbeatTimeout: '30s',
  retry: { maximumAttempts: 3 },
});

/** The workflow's id names its job in the store. */
export const compilePack = (): ReturnType<typeof compileDraft> => compileDraft();
