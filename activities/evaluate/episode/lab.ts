import type { Drift } from '../../../artifacts-schema/episode.ts';
import type { Caller } from '../../../artifacts-schema/operations/stack.ts';
import type { AgentConnection } from '../../../targets/client/connect-agent.ts';
import type { Models } from '../../models/models.ts';
import type { Provisions } from '../../run/attendance.ts';
import type { Records } from '../../run/records.ts';
import type { TaskSite } from '../../tasks/site.ts';
import type { Evaluation, Evaluations } from '../evaluations.ts';

export type Variables = Record<string, string>;

/** The desktop that an episode takes place on. */
export type Ground = {
  desktop: string;
  taskQueue: string;
  /** What `${work}` stands for. */
  work: string;
  agent: () => Promise<AgentConnection>;
  /** For a program on this machine that is to use the desktop. */
  environment: () => Promise<Variables>;
  /** Tells this start of a sandbox from any other. Nothing when it is not running, or is no sandbox. */
  sandbox: () => Promise<string | undefined>;
  /** Replaces a sandbox with one that has no windows, settings or work files. */
  renew: (screen: Drift['screen']) => Promise<void>;
  /** Where a task is set up and scored. Its applications get `variables`. */
  site: (variables?: Variables) => Promise<TaskSite>;
};

/** What the worker lends to episodes. */
export type Lab = {
  evaluations: Evaluations;
  records: Records;
  models: Models;
  provisions: Map<string, Provisions>;
  /** The command that started it or now follows it. After a restart, one with no secrets. */
  callerOf: (evaluation: Evaluation) => Caller;
  ground: (target: string, caller: Caller) => Promise<Ground>;
  /** Ends the programs that inherited `NAME=value`. */
  endPrograms: (variable: string) => Promise<void>;
  /** Stops the pool's sandboxes, unless another evaluation is using them. */
  vacate: (evaluation: Evaluation) => Promise<void>;
};
