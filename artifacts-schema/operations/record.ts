import { z } from 'zod';
import { Bytes } from '../artifact.ts';
import { Key } from '../input.ts';
import { ParameterName, Values } from '../template-schemas.ts';
import { TraceEvent } from '../trace.ts';
import { WatchedChange } from '../watch.ts';
import type { Operations } from './operation.ts';

export const recordOperations = {
  /** Records until the keep or discard key. Cancelling the call ends it as `interrupted`. */
  record: {
    request: z.strictObject({
      /** An application's name, part of a title, or a window's id. Only that application is recorded. */
      window: z.string().optional(),
      secrets: Values,
      /** Declared values are no secret, which settles it when the echo of one cannot be made out. */
      parameters: Values,
      /** Absolute paths on the driven machine. */
      watch: z.array(z.string()),
      /** Names for the texts that the person will point at, in order, pressing `readKey` at each. */
      reads: z.array(ParameterName),
      readKey: Key,
      keepKey: Key,
      discardKey: Key,
      /** The keep key then only asks, and `judgeRecording` answers. `deaf` leaves out the input in between. */
      judged: z.strictObject({ deaf: z.boolean() }).optional(),
    }),
    event: z.discriminatedUnion('kind', [
      /** From here on, no event can be missed. `timeMs` is that moment on the trace's clock. */
      z.strictObject({ kind: z.literal('ready'), timeMs: z.int() }),
      z.strictObject({ kind: z.literal('asked') }),
      /** Events that hold no secret, in order, with the blobs that they name by hash. */
      z.strictObject({ kind: z.literal('events'), events: z.array(TraceEvent), blobs: z.array(Bytes) }),
    ]),
    reply: z.strictObject({
      ending: z.enum(['kept', 'discarded', 'interrupted']),
      changes: z.array(WatchedChange),
    }),
  },
  judgeRecording: { request: z.strictObject({ passed: z.boolean() }), reply: z.strictObject({}) },
  /** Answers once the application has handled, and any recorder has seen what became of all input so far. */
  catchUpRecording: { request: z.strictObject({}), reply: z.strictObject({}) },
} satisfies Operations;
