import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';

/** Times are on the trace's clock. Words with none are about the whole task. */
export const Segment = z.strictObject({
  text: z.string(),
  during: z.strictObject({ startMs: z.int(), endMs: z.int() }).optional(),
});
export type Segment = z.infer<typeof Segment>;

/** It is kept beside its trace, which stays as it was recorded. */
export const Narration = artifact('narration', {
  /** A WAV file, and the time in the trace at which it starts. */
  audio: z.strictObject({ wav: Hash, offsetMs: z.int() }).optional(),
  heard: z.strictObject({ model: z.string(), segments: z.array(Segment) }).optional(),
  /** The person's own version, which takes the place of what was heard. */
  corrected: z.array(Segment).optional(),
});
export type Narration = z.infer<typeof Narration>;

export const transcriptOf = ({ corrected, heard }: Narration): Segment[] | undefined =>
  corrected ?? heard?.segments;
