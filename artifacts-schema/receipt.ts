import { z } from 'zod';
import { AgentAccount } from './agent.ts';
import { artifact, Hash } from './artifact.ts';
import { outcomes } from './outcome.ts';
import { PackName } from './pack-name.ts';
import { Frames, RunId, Visit } from './run.ts';
import { Values } from './template-schemas.ts';
import { Check } from './verdict.ts';

export const StepRecord = Visit.extend({
  /** `unknown`: a commit that may or may not have happened. `interrupted`: a step that committed nothing. */
  status: z.enum(['done', 'halted', 'unknown', 'interrupted']),
  /** Its last entry in the run's log: the action, the guard's result and the timing. */
  evidence: Hash,
  frames: Frames,
});
export type StepRecord = z.infer<typeof StepRecord>;

export const Receipt = artifact('receipt', {
  runId: RunId,
  name: PackName,
  revision: Hash,
  desktop: z.string(),
  values: Values,
  rehearsal: z.boolean(),
  outcome: z.enum(outcomes),
  reason: z.string(),
  startedAt: z.iso.datetime(),
  durationMs: z.int(),
  steps: z.array(StepRecord),
  checks: z.array(Check),
  modelCalls: z.int(),
  agent: AgentAccount.optional(),
  /** Values read from the screen. */
  outputs: Values,
  /** The last entry of the run's log, which leads back to its request. */
  log: Hash,
});
export type Receipt = z.infer<typeof Receipt>;
