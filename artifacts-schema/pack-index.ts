import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';
import { PackName } from './pack-name.ts';

export const PackChange = z.strictObject({
  at: z.iso.datetime(),
  /** A `compiled` revision is the automatic compile, as it was before any review. */
  kind: z.enum(['compiled', 'edited', 'imported', 'learned', 'feedback', 'confirmed', 'rolled back']),
  revision: Hash,
  /** The confirmed revision that it was made from. Once another is confirmed, this one cannot be. */
  base: Hash.optional(),
  /** The run that feedback was given on, or that was learned from. */
  run: z.string().optional(),
});
export type PackChange = z.infer<typeof PackChange>;

/** Everything kept under one pack name. It is replaced as a whole, by compare-and-swap. */
export const PackIndex = artifact('pack-index', {
  name: PackName,
  /** Oldest first. */
  traces: z.array(Hash),
  /** By trace. */
  narrations: z.record(Hash, Hash).optional(),
  draft: Hash.optional(),
  confirmed: Hash.optional(),
  /** The confirmed revisions that `rollback` goes back through, oldest first. */
  superseded: z.array(Hash),
  history: z.array(PackChange),
});
export type PackIndex = z.infer<typeof PackIndex>;
