import type { EvaluationPlan } from '../../../artifacts-schema/evaluation.ts';
import type { Caller } from '../../../artifacts-schema/operations/stack.ts';
import type { Gate, GateName } from '../../../artifacts-schema/optimize/gate.ts';
import type { Harnesses } from '../../agent/harnesses.ts';
import type { Evaluations } from '../../evaluate/evaluations.ts';
import type { Models } from '../../models/models.ts';
import type { Campaigns } from './campaigns.ts';

export type RolloutPlan = Pick<EvaluationPlan, 'name' | 'specs' | 'schedule'> & {
  id: string;
  sandboxes: number;
};

/** What the worker lends to campaigns. */
export type Studio = {
  campaigns: Campaigns;
  evaluations: Evaluations;
  models: Models;
  harnesses: Harnesses;
  gates: Record<GateName, Gate>;
  /** The command that last ran the campaign. After a restart, one with no secrets. */
  callerOf: (name: string) => Caller;
  /** Gives `runEvaluation` the authority to run it, on a pool of sandboxes. */
  openRollouts: (caller: Caller, plan: RolloutPlan) => Promise<void>;
  /** The text of the Engineer's skill. */
  readSkill: () => Promise<string>;
};
