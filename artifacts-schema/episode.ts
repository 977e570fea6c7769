import { z } from 'zod';
import { AgentSetup } from './agent.ts';
import { artifact, Hash } from './artifact.ts';
import { Point } from './geometry.ts';
import { Tokens } from './model.ts';
import { outcomes } from './outcome.ts';
import { PackName } from './pack-name.ts';
import { Frames, RunId } from './run.ts';
import { Values } from './template-schemas.ts';

/** In values, paths and arguments, it stands for a folder that belongs to the episode's desktop. */
export const workMark = '${work}';

/** It runs on the worker's machine, with no shell, and with the variables that name the episode's desktop. */
export const Program = z.strictObject({
  argv: z.array(z.string()).min(1),
  cwd: z.string(),
  timeoutSeconds: z.number().positive(),
});
export type Program = z.infer<typeof Program>;

export const Reset = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('sandbox') }),
  z.strictObject({ type: z.literal('command'), run: Program, verify: Program.optional() }),
  /** Paths are the driven machine's, and lie under `root`. */
  z.strictObject({
    type: z.literal('files'),
    root: z.string(),
    absent: z.array(z.string()),
    present: z.array(z.string()),
    restore: z.array(z.strictObject({ path: z.string(), content: Hash })),
  }),
]);
export type Reset = z.infer<typeof Reset>;

/** How a fresh sandbox differs from the one that the demonstration had. */
export const Drift = z.strictObject({
  name: z.string(),
  environment: z.record(z.string(), z.string()),
  screen: z.strictObject({ width: z.int(), height: z.int() }).optional(),
  /** Runs once the task is set up, for instance to move a window. */
  command: Program.optional(),
});
export type Drift = z.infer<typeof Drift>;

/** Who does the task. */
export const Player = z.discriminatedUnion('kind', [
  /** Our own runner. With `agent`, a model takes over where a guard fails or, in a solo run, plans every step. */
  z.strictObject({
    kind: z.literal('run'),
    name: PackName,
    revision: Hash,
    values: Values,
    agent: AgentSetup.optional(),
  }),
  /** `secrets` names the variables, such as a model's key, that it is given as well, and `trace` a demonstration. */
  z.strictObject({
    kind: z.literal('command'),
    run: Program,
    secrets: z.array(z.string()),
    trace: Hash.optional(),
  }),
]);
export type Player = z.infer<typeof Player>;

export const FrozenFile = z.strictObject({ path: z.string(), sha256: Hash });
export type FrozenFile = z.infer<typeof FrozenFile>;

/** One case under one condition. Each repetition of it is an episode. */
export const EpisodeSpec = z.strictObject({
  case: z.string(),
  condition: z.string(),
  family: z.string().optional(),
  instruction: z.string().optional(),
  parameters: z.record(z.string(), z.string()),
  /** A task in OSWorld's format, which sets the desktop up and scores it. */
  task: Hash.optional(),
  /** In order, before the task's set-up. */
  resets: z.array(Reset),
  /** An arena's own runner has set the desktop up, and will throw away what is done there. */
  resetElsewhere: z.boolean().optional(),
  drift: Drift.optional(),
  player: Player,
  /** Scores a case that has no task: it exits with 0 for a pass, and 1 for a failure. */
  check: Program.optional(),
  timeoutSeconds: z.number().positive(),
  /** No episode starts while one of them has another hash. */
  frozen: z.array(FrozenFile),
});
export type EpisodeSpec = z.infer<typeof EpisodeSpec>;

export const ResetReceipt = z.strictObject({
  verified: z.boolean(),
  /** What was done, and what was then seen. After a failure, the last says what went wrong. */
  steps: z.array(z.strictObject({ type: z.string(), passed: z.boolean(), detail: z.string() })),
});
export type ResetReceipt = z.infer<typeof ResetReceipt>;

export const Move = z.strictObject({
  action: z.string(),
  status: z.enum(['done', 'halted', 'unknown', 'interrupted']),
  /** A model's reason for the plan that this move begins. */
  thought: z.string().optional(),
  /** Where a planned click was aimed, in the frame before it. */
  point: Point.optional(),
  frames: Frames,
});
export type Move = z.infer<typeof Move>;

/** What the player did, and says of it. None of this is a score. */
export const Play = z.strictObject({
  claim: z.enum(['done', 'halted', 'infeasible']),
  reason: z.string(),
  run: z.strictObject({ runId: RunId, receipt: Hash, outcome: z.enum(outcomes) }).optional(),
  trajectory: z.array(Move),
  /** A model's reason for its last plan, such as why the task is done. */
  lastThought: z.string().optional(),
  /** Each is absent when it is not known. */
  actions: z.int().optional(),
  modelCalls: z.int().optional(),
  recoveries: z.int().optional(),
  tokens: Tokens.optional(),
  costUsd: z.number().optional(),
  modelMs: z.number().optional(),
});
export type Play = z.infer<typeof Play>;

/** Something other than the player went wrong, so the episode says nothing about the player. */
export const InfrastructureFailure = z.strictObject({
  phase: z.enum(['reset', 'set-up', 'run', 'model', 'verify', 'interrupted']),
  message: z.string(),
});
export type InfrastructureFailure = z.infer<typeof InfrastructureFailure>;

/** `unverified`: the player finished, and nothing independent of it could say whether it worked. */
export const Verdict = z.enum(['passed', 'failed', 'unverified', 'infrastructure']);
export type Verdict = z.infer<typeof Verdict>;

/** `setUpMs` is the wait for a task's applications to start. The rest of its set-up is in `resetMs`. */
export const Phases = z
  .strictObject({ resetMs: z.int(), setUpMs: z.int(), runMs: z.int(), verifyMs: z.int() })
  .partial();
export type Phases = z.infer<typeof Phases>;

const attempt = {
  startedAt: z.iso.datetime(),
  target: z.string(),
  reset: ResetReceipt.optional(),
  /** The whole screen, before the first action and after the last. */
  screens: Frames,
  phases: Phases,
  play: Play.optional(),
};

export const EpisodeResult = artifact('episode-result', {
  /** Its place in the schedule, from 1. */
  number: z.int(),
  case: z.string(),
  condition: z.string(),
  drift: z.string().optional(),
  repetition: z.int(),
  verdict: Verdict,
  /** From 0 to 1, and only for `passed`, which needs 1, and `failed`. */
  score: z.number().optional(),
  scoredBy: z.enum(['task', 'check', 'verifier']).optional(),
  reason: z.string(),
  failure: InfrastructureFailure.optional(),
  durationMs: z.int(),
  ...attempt,
});
export type EpisodeResult = z.infer<typeof EpisodeResult>;

export const Attempt = z.strictObject({
  ...attempt,
  /** The workflow execution that is making it, and the worker process that began it. */
  execution: z.string(),
  worker: z.string(),
  /** From `playing` on, the desktop may have been acted on. */
  stage: z.enum(['resetting', 'ready', 'playing', 'played']),
  /** Tells this start of a sandbox from any other. */
  sandbox: z.string().optional(),
  runId: RunId.optional(),
});
export type Attempt = z.infer<typeof Attempt>;

/** Only `result` counts. It is set by compare-and-swap, so no episode counts twice. */
export const Episode = artifact('episode', {
  attempt: Attempt.optional(),
  result: Hash.optional(),
  /** The results of attempts that were cut short, or lost to infrastructure, and made again. */
  superseded: z.array(Hash),
});
export type Episode = z.infer<typeof Episode>;

/** A scheduled episode, with its result if it has one, but not the trajectory. */
export type EpisodeRow = Pick<EpisodeResult, 'number' | 'case' | 'condition' | 'drift' | 'repetition'> & {
  family?: string;
  result?: Omit<EpisodeResult, 'play'> & { play?: Omit<Play, 'trajectory'> };
  /** How many attempts at it were made again. */
  redone: number;
};
