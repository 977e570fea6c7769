import { z } from 'zod';
import { desktopOperations } from './desktop.ts';
import type { Operations } from './operation.ts';

const { windows, capture } = desktopOperations;
const target = z.string();

/** Looks at a desktop, and sends no input. */
export const lookOperations = {
  windows: { request: windows.request.extend({ target }), reply: windows.reply },
  capture: { request: capture.request.extend({ target }), reply: capture.reply },
  /** By the id that a run's request has. Nothing for a desktop that this worker does not serve. */
  captureDesktop: {
    request: capture.request.extend({ desktop: z.string() }),
    reply: z.strictObject({ picture: capture.reply.optional() }),
  },
} satisfies Operations;
