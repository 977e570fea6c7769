import { z } from 'zod';
import { artifact, Hash } from '../artifact.ts';
import { Point } from '../geometry.ts';
import { Measure } from './gate.ts';

export const ActionKind = z.enum([
  ...['click', 'type', 'hotkey', 'drag', 'scroll', 'open', 'switch', 'wait'],
  ...['code_agent', 'done', 'fail', 'other'],
] as const);
export type ActionKind = z.infer<typeof ActionKind>;

export const RolloutStep = z.strictObject({
  action: z.string(),
  kind: ActionKind,
  /** In pixels of the frame before it. */
  point: Point.optional(),
  /** The agent's reason. */
  said: z.string(),
  notes: z.string(),
  /** The window that it acted on, where frames show only windows. Otherwise the last frame precedes it. */
  before: Hash.optional(),
  /** The screen after it. */
  frame: Hash.optional(),
});
export type RolloutStep = z.infer<typeof RolloutStep>;

/** What a run did. It holds no score, and is kept for Search tasks only. */
export const Trajectory = artifact('campaign-trajectory', {
  instruction: z.string().optional(),
  /** The screen before the first step. */
  frame: Hash.optional(),
  steps: z.array(RolloutStep),
});
export type Trajectory = z.infer<typeof Trajectory>;

const rollout = {
  task: z.string(),
  measure: Measure,
  trajectory: Hash.optional(),
  /** The same for two copies of one run that was made elsewhere. */
  fingerprint: z.string().optional(),
};

export const Rollout = artifact('campaign-rollout', rollout);
export type Rollout = z.infer<typeof Rollout>;

/** One rollout of each task, with one harness. Its `id` is unique in the campaign. */
export const Pass = z.strictObject({ id: z.string(), harness: Hash, tasks: z.array(z.string()) });
export type Pass = z.infer<typeof Pass>;

/** In the order of the pass's tasks. */
export const PassResults = artifact('campaign-pass', { harness: Hash, rollouts: z.array(Rollout) });
export type PassResults = z.infer<typeof PassResults>;
