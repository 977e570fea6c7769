import { z } from 'zod';
import { longestHorizon } from '../../artifacts-schema/agent.ts';
import { Button, Modifier } from '../../artifacts-schema/input.ts';
import { WrittenPoint } from '../models/computer/gestures.ts';

const outcome = {
  expect: z.enum(['closes', 'opens-dialog', 'opens-menu', 'changes', 'nothing']),
  commits: z.boolean().describe('Whether it may save, send, delete or change anything beyond the screen.'),
};
const modifiers = z.array(Modifier).optional();

export const WrittenStep = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('click'),
    at: WrittenPoint,
    button: Button.optional(),
    count: z.int().min(1).max(3).optional(),
    modifiers,
    ...outcome,
  }),
  z.object({ kind: z.literal('key'), key: z.string(), modifiers, ...outcome }),
  z.object({ kind: z.literal('type'), at: WrittenPoint, text: z.string().min(1).max(10_000) }),
  z.object({ kind: z.literal('scroll'), at: WrittenPoint, down: z.int().min(-30).max(30) }),
  z.object({ kind: z.literal('hover'), at: WrittenPoint, expect: outcome.expect }),
  z.object({
    kind: z.literal('drag'),
    at: WrittenPoint,
    through: z.array(WrittenPoint).min(1).max(99),
    button: Button.optional(),
    modifiers,
    ...outcome,
  }),
  z.object({ kind: z.literal('retarget'), at: WrittenPoint }),
]);
export type WrittenStep = z.infer<typeof WrittenStep>;

export const PlanReply = z.object({
  reason: z.string().max(2000),
  actions: z.array(WrittenStep).max(longestHorizon),
  next: z.enum(['look', 'resume', 'done', 'give-up']),
});
export type PlanReply = z.infer<typeof PlanReply>;

/** `reacts` is any change to its window or the application's windows. */
export type Expectation = z.infer<typeof outcome.expect> | 'reacts';

type Loosened<Step> = Step extends { expect: string }
  ? Omit<Step, 'expect'> & { expect?: Expectation }
  : Step;

/** As a reply writes it, or as a computer-use tool gives it: with nothing expected, and typing at the caret. */
export type WantedStep =
  (Loosened<WrittenStep> & { times?: number }) | { kind: 'type'; text: string; at?: undefined };

export type WantedPlan = Omit<PlanReply, 'actions'> & { actions: WantedStep[]; caution?: string };
