import { z } from 'zod';
import { Bytes, Hash } from '../artifact.ts';
import { AuditHead, AuditReport } from '../audit.ts';
import { Rect } from '../geometry.ts';
import { Monitor, Platform, WindowInfo } from '../screen.ts';
import type { Operations } from './operation.ts';

const nothing = z.strictObject({});

export const Hello = z.strictObject({
  /** The same for every agent on this desktop, however it was reached, and for no other. Safe in a file name. */
  desktop: z.string(),
  platform: Platform,
  /** The hash of the agent's code. */
  build: Hash,
  pid: z.int(),
});
export type Hello = z.infer<typeof Hello>;

/** These send no input and need no lease. */
export const desktopOperations = {
  hello: { request: nothing, reply: Hello },
  windows: { request: nothing, reply: z.array(WindowInfo) },
  monitors: { request: nothing, reply: z.array(Monitor) },
  capture: {
    request: z.strictObject({
      /** A part of the desktop. With neither this nor `monitor`, all of it. */
      area: Rect.optional(),
      monitor: z.string().optional(),
      /** Shrinks the picture until neither side is longer. */
      maxEdge: z.int().positive().optional(),
    }),
    /** `area` is what the picture shows; `width` and `height` are its own. */
    reply: z.strictObject({ png: Bytes, area: Rect, width: z.int(), height: z.int() }),
  },
  auditHead: { request: nothing, reply: AuditHead },
  /** Checks the chain of each log, and that each anchor lies on its chain. */
  audit: { request: z.strictObject({ anchors: z.array(AuditHead) }), reply: AuditReport },
} satisfies Operations;
