import { z } from 'zod';
import { AuditReport } from '../audit.ts';
import { desktopOperations } from './desktop.ts';
import type { Operations } from './operation.ts';
import { presenceOperations } from './presence.ts';

const onTarget = z.strictObject({ target: z.string() });

export const targetOperations = {
  monitors: { request: onTarget, reply: desktopOperations.monitors.reply },
  selectMonitor: {
    request: onTarget.extend({ monitor: z.string() }),
    reply: presenceOperations.selectMonitor.reply,
  },
  /** Checks a desktop's logs against the anchors in every history, or in that of one run. */
  audit: { request: onTarget.extend({ run: z.string().optional() }), reply: AuditReport },
  confine: {
    request: onTarget.extend({ publicKey: z.string() }),
    reply: z.strictObject({ line: z.string() }),
  },
} satisfies Operations;
