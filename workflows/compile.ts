import { proxyActivities } from '@temporalio/workflow';
import type { CompilerAgentActivities } from '../activities/compile/agent/activities.ts';
import type { CompileActivities } from '../activities/compile/compile-activities.ts';
import { modelCall } from './policies.ts';

const { compileDraft } = proxyActivities<CompileActivities>({
  summary: 'Compile the trace into a draft',
  startToCloseTimeout: '1 hour',
  // Comparing frames can keep the worker from heartbeating for a while.
  heartbeatTimeout: '30s',
  retry: { maximumAttempts: 3 },
});

const { interpretDraft } = proxyActivities<CompilerAgentActivities>({
  ...modelCall,
  summary: 'Have a model explain the draft',
});

/** The workflow's id names its job in the store. */
export async function compilePack({ withModel = false } = {}): ReturnType<typeof compileDraft> {
  const compiled = await compileDraft();
  return withModel ? { ...compiled, ...(await interpretDraft()) } : compiled;
}
