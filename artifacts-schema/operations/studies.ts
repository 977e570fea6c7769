import { z } from 'zod';
import { Hash } from '../artifact.ts';
import { StudyManifest } from '../study/manifest.ts';
import { StudyOptions } from '../study/spec.ts';
import { Started } from './evaluations.ts';
import type { Operations } from './operation.ts';

export const PlannedStudy = z.strictObject({
  ...StudyManifest.pick({ name: true, episodes: true, ready: true, runnable: true, gaps: true, cost: true })
    .shape,
  id: z.string(),
  manifest: Hash,
  out: z.string(),
  summary: z.array(z.string()),
  /** The Temporal command that runs it, as words. A study with a blocker has none. */
  argv: z.array(z.string()).optional(),
});
export type PlannedStudy = z.infer<typeof PlannedStudy>;

export const studyOperations = {
  /** Touches no desktop and calls no model. Safe to repeat: an unchanged study keeps its id and its results. */
  planStudy: { request: StudyOptions, reply: PlannedStudy },
  /** Runs the episodes that have no result, unless they are being run. `name` is a study's name or id. */
  startStudy: {
    request: z.strictObject({
      name: z.string(),
      capUsd: z.number().optional(),
      redoLost: z.boolean().optional(),
    }),
    reply: Started.extend({ id: z.string(), out: z.string().optional() }),
  },
} satisfies Operations;
