import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';
import { ModelCall, ModelSetup } from './model.ts';

/** The model's part of a compile. `failure` is that of its last attempt. */
export const ModelJob = z.strictObject({
  setup: ModelSetup,
  narration: Hash.optional(),
  calls: z.array(ModelCall),
  draft: Hash.optional(),
  failure: z.string().optional(),
});
export type ModelJob = z.infer<typeof ModelJob>;

/** The authority for one workflow to compile one trace. It is open until it has a `draft` or a `failure`. */
export const CompileJob = artifact('compile-job', {
  trace: Hash,
  answers: z.record(z.string(), z.string()),
  model: ModelJob.optional(),
  draft: Hash.optional(),
  failure: z.strictObject({ message: z.string(), usage: z.boolean() }).optional(),
});
export type CompileJob = z.infer<typeof CompileJob>;
