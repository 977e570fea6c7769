import { z } from 'zod';
import { Hash } from './artifact.ts';
import { Point } from './geometry.ts';
import { ModelCall, ModelChoice, ModelLimits, ModelSetup } from './model.ts';
import { Sign, Step } from './step.ts';
import { Id, WindowEvidence } from './target.ts';
import { Pattern } from './template-schemas.ts';

/** As a person gives it. */
export const AgentChoice = z.strictObject({
  run: ModelChoice,
  recovery: ModelChoice,
  strong: ModelChoice,
  limits: ModelLimits,
  harness: z.string().optional(),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

/** All that a model is told of a demonstration. With none of it, the model has the instruction and the screen. */
export const Evidence = z.strictObject({
  /** A trace: its input events and pictures, as recorded. */
  trace: Hash.optional(),
  /** A revision: its steps, pictures and interpretation, without its guidance. */
  pack: Hash.optional(),
  /** A narration: its transcript. */
  narration: Hash.optional(),
  /** A revision: its guidance alone. */
  guidance: Hash.optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export const longestHorizon = 12;

/**
 * A run in which one model plans every step. It may use every window, and no commit waits for a person, so it is
 * only for a desktop that will be thrown away. `horizon` is the most actions in one plan.
 */
export const Solo = z.strictObject({ horizon: z.int().min(1).max(longestHorizon), evidence: Evidence });
export type Solo = z.infer<typeof Solo>;

/** The models that one run may ask: `run` for goals, `recovery` after a failed guard, and `strong` when those fail. */
export const AgentSetup = z.strictObject({
  run: ModelSetup.optional(),
  recovery: ModelSetup,
  strong: ModelSetup.optional(),
  limits: ModelLimits,
  harness: Hash,
  /** The run, batch or evaluation for which the worker keeps these models' keys. */
  keyHolder: z.string(),
  /** For a row: the limits of its whole batch, which is then the `keyHolder`. */
  batchLimits: ModelLimits.optional(),
  solo: Solo.optional(),
  /** A run with no pack that began with no application open sees as much as a solo run. Its commits still wait. */
  wholeDesktop: z.literal(true).optional(),
});
export type AgentSetup = z.infer<typeof AgentSetup>;

export const PlannedStep = z.strictObject({
  step: Step,
  /** It is the pack's own step, under its own id, with another target. */
  retargets: z.boolean().optional(),
  /** The commit of the pack's that it is. */
  standsFor: Id.optional(),
  /** What a person must name before it is sent. */
  approval: Hash.optional(),
  /** Where a click was aimed, from the corner of its window. It is only for showing. */
  point: Point.optional(),
  /** What it does, in words that may quote the screen and the run's values. */
  description: z.string(),
});
export type PlannedStep = z.infer<typeof PlannedStep>;

export const Plan = z.strictObject({
  reason: z.string(),
  steps: z.array(PlannedStep),
  /** Those that its steps name and the pack does not. */
  windows: z.record(Id, WindowEvidence),
  /** How to know the untaught window that was in the way. */
  sign: Sign.omit({ to: true }).optional(),
  /** How a later run would know the failure that it answers. */
  answers: Pattern.optional(),
  /** Why its provider wants a person to agree to each step. */
  caution: z.string().optional(),
  next: z.enum(['look', 'resume', 'done', 'give-up']),
});
export type Plan = z.infer<typeof Plan>;

export const agentEvents = [
  /** No way out of a state fits the screen. */
  z.strictObject({ kind: z.literal('stalled'), reason: z.string() }),
  /** `screen` is a digest of what the model was shown. With no plan, `failure` says why. */
  z.strictObject({
    kind: z.literal('consulted'),
    calls: z.array(ModelCall),
    screen: z.string(),
    plan: Plan.optional(),
    failure: z.strictObject({ message: z.string(), passing: z.boolean() }).optional(),
  }),
  z.strictObject({ kind: z.literal('approved'), approval: Hash }),
  /** The pack takes over again where it left off. */
  z.strictObject({ kind: z.literal('handed back') }),
] as const;

/** What a receipt says of the models. */
export const AgentAccount = z.strictObject({
  harness: Hash,
  calls: z.array(ModelCall),
  costUsd: z.number().optional(),
  /** The draft that holds what this run worked out. */
  learned: Hash.optional(),
});
export type AgentAccount = z.infer<typeof AgentAccount>;
