import { z } from 'zod';
import { Id } from './target.ts';

export const Scope = z.strictObject({
  kind: z.enum(['global', 'state', 'transition', 'terminal']),
  /** Absent for `global`. */
  id: Id.optional(),
});
export type Scope = z.infer<typeof Scope>;

const advice = z.string().min(1).max(1000);

export const Rule = z.strictObject({
  /** Never given to another rule, in any revision. */
  id: z.string().regex(/^rule-\d+$/),
  scope: Scope,
  when: advice,
  prefer: advice,
  avoid: advice.optional(),
});
export type Rule = z.infer<typeof Rule>;

export const mostRules = 24;

/** Advice for the model that a run asks. No guard or verifier depends on it. */
export const Guidance = z.strictObject({
  summary: z.string().max(2000),
  rules: z.array(Rule).max(mostRules),
});
export type Guidance = z.infer<typeof Guidance>;
