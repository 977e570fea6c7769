import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';

/** The authority for one workflow to compile one trace. It is open until it has a `draft` or a `failure`. */
export const CompileJob = artifact('compile-job', {
  trace: Hash,
  answers: z.record(z.string(), z.string()),
  draft: Hash.optional(),
  failure: z.strictObject({ message: z.string(), usage: z.boolean() }).optional(),
});
export type CompileJob = z.infer<typeof CompileJob>;
