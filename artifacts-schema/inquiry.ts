import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';
import { ModelCall, ModelSetup } from './model.ts';
import { Values } from './template-schemas.ts';

export const Route = z.strictObject({ name: z.string(), values: Values });
export type Route = z.infer<typeof Route>;

/** A revision that feedback led to. It was made on top of the draft `after`, if one was waiting. */
export const Proposed = z.strictObject({
  name: z.string(),
  revision: Hash,
  base: Hash,
  run: z.string(),
  after: Hash.optional(),
  /** One line for each difference from the revision that it was made from. */
  changes: z.array(z.string()),
  conflicts: z.array(z.string()),
});
export type Proposed = z.infer<typeof Proposed>;

/** The authority for one workflow to put one question to a model, and what came of that. */
export const Inquiry = artifact('inquiry', {
  question: z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('route'), sentence: z.string(), revisions: z.array(Hash) }),
    z.strictObject({ kind: z.literal('feedback'), runId: z.string(), text: z.string(), graph: z.boolean() }),
  ]),
  setup: ModelSetup,
  calls: z.array(ModelCall),
  route: Route.optional(),
  proposed: Proposed.optional(),
  /** That of its last attempt. */
  failure: z.string().optional(),
});
export type Inquiry = z.infer<typeof Inquiry>;
