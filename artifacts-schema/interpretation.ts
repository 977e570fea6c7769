import { z } from 'zod';
import { Hash } from './artifact.ts';
import { ModelCall } from './model.ts';
import { Id } from './target.ts';
import { Template } from './template-schemas.ts';

/** The steps that something rests on. Each step names its own events in the trace. */
const steps = z.array(Id).min(1);

/** A transition that only a model can make. `steps` show how the person made it once, and are never replayed. */
export const Goal = z.strictObject({
  kind: z.literal('goal'),
  id: Id,
  from: Id,
  to: Id,
  goal: Template,
  /** What the screen shows once it is reached. */
  done: Template,
  commits: z.boolean(),
  steps,
});
export type Goal = z.infer<typeof Goal>;

/** An edge that the demonstration did not take. It is advice for when a guard fails at `from`, and sends no input. */
export const Detour = z.strictObject({
  kind: z.enum(['branch', 'recovery']),
  from: Id,
  to: Id,
  when: Template,
  advice: Template,
  steps,
});
export type Detour = z.infer<typeof Detour>;

export const Basis = z.enum(['observed', 'narrated', 'inferred']);

/** A stretch of the demonstration with one purpose. Its intents cover its steps, in order. */
export const Episode = z.strictObject({
  name: z.string(),
  preconditions: z.array(Template),
  intents: z.array(z.strictObject({ steps, intent: Template, basis: Basis })).min(1),
  effects: z.array(Template),
});
export type Episode = z.infer<typeof Episode>;

export const Verdict = z.enum(['supported', 'advisory', 'rejected']);

export const NarrationClaim = z.strictObject({
  quote: z.string(),
  claim: z.string(),
  verdict: Verdict,
  reason: z.string(),
  steps,
});

/** What a model made of a demonstration. No guard or verifier depends on any of it. */
export const Interpretation = z.strictObject({
  instruction: Template,
  episodes: z.array(Episode),
  detours: z.array(Detour),
  uncertainties: z.array(z.strictObject({ doubt: z.string(), steps })),
  /** Absent if it was compiled without narration. */
  narration: z.strictObject({ source: Hash, claims: z.array(NarrationClaim) }).optional(),
  calls: z.array(ModelCall),
});
export type Interpretation = z.infer<typeof Interpretation>;
