import { z } from 'zod';
import { Hash } from '../artifact.ts';
import { ModelChoice } from '../model.ts';
import { Pack } from '../pack.ts';
import { Extension } from '../trace.ts';
import type { Operations } from './operation.ts';
import { recordOperations } from './record.ts';
import { SecretsNeeded } from './runs.ts';

const { request, reply } = recordOperations.record;

export const teachOperations = {
  /** Cancelling the call, or going away, ends the recording and keeps it as interrupted. */
  recordTrace: {
    request: request.omit({ judged: true }).extend({
      /** One that `setUpTask` has just set up. */
      task: z.strictObject({ file: z.string(), scripted: z.boolean() }).optional(),
      name: z.string(),
      target: z.string(),
      instruction: z.string().optional(),
      optional: z.array(z.string()),
      extension: Extension.optional(),
      secretNames: z.array(z.string()),
      /** As the caller wrote them. */
      watch: z.array(z.string()),
    }),
    event: z.union([
      /** From here on, no event can be missed. */
      z.strictObject({ timeMs: z.int() }),
      /** Why the keep key did not end a task's recording. */
      z.strictObject({ refusal: z.string() }),
    ]),
    reply: z.union([
      z.strictObject({ ending: reply.shape.ending, trace: Hash.optional(), events: z.int().optional() }),
      SecretsNeeded,
    ]),
  },
  catchUpRecording: { request: z.strictObject({ target: z.string() }), reply: z.strictObject({}) },
  compile: {
    request: z.strictObject({
      name: z.string(),
      /** The start of a trace's hash. By default, the latest. */
      trace: z.string().optional(),
      answers: z.record(z.string(), z.string()),
      choice: ModelChoice.optional(),
      ignoreNarration: z.boolean().optional(),
      /** Leaves the model out while the draft has a question that the caller will answer and compile again. */
      questionsFirst: z.boolean().optional(),
    }),
    reply: z.strictObject({ trace: Hash, revision: Hash, pack: Pack, url: z.string().optional() }),
  },
} satisfies Operations;
