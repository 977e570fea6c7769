import { z } from 'zod';
import { Hash } from './artifact.ts';

/** Fixes the first `entries` lines of one agent's log. It says nothing of their content, so a history may hold it. */
export const AuditHead = z.strictObject({
  log: z.string().regex(/^[\w-]{1,64}$/),
  entries: z.int().positive(),
  hash: Hash,
});
export type AuditHead = z.infer<typeof AuditHead>;

export const AuditReport = z.strictObject({
  folder: z.string(),
  logs: z.int(),
  entries: z.int(),
  /** How many of the given anchors the logs bear out. */
  anchored: z.int(),
  faults: z.array(z.strictObject({ log: z.string(), problem: z.string() })),
});
export type AuditReport = z.infer<typeof AuditReport>;
