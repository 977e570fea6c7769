import { z } from 'zod';
import { AgentChoice } from '../agent.ts';
import { Bytes, Hash } from '../artifact.ts';
import { outcomes } from '../outcome.ts';
import { Pack } from '../pack.ts';
import { Sharing } from '../presence.ts';
import { Receipt } from '../receipt.ts';
import { RunId, Wait } from '../run.ts';
import { Values } from '../template-schemas.ts';
import type { Operations } from './operation.ts';

/** As typed by a person, so that the service can say what is wrong with a name. */
export const GivenValues = z.record(z.string(), z.string());

/** Nothing was done. Ask again with these, which were neither given nor in the caller's environment. */
export const SecretsNeeded = z.strictObject({ secretsNeeded: z.array(z.string()) });
export type SecretsNeeded = z.infer<typeof SecretsNeeded>;

export const ShownReceipt = z.strictObject({ hash: Hash, receipt: Receipt, url: z.string().optional() });
export type ShownReceipt = z.infer<typeof ShownReceipt>;

export const RunSummary = z.strictObject({
  runId: RunId,
  name: z.string(),
  requestedAt: z.string(),
  durationMs: z.int().optional(),
  values: Values,
  outcome: z.enum([...outcomes, 'running', 'waiting']),
  reason: z.string(),
});
export type RunSummary = z.infer<typeof RunSummary>;

/** A task for a model alone. `window` is part of the title of the window to work in. */
export const Untaught = z.strictObject({ instruction: z.string(), window: z.string().optional() });
export type Untaught = z.infer<typeof Untaught>;

/** A run or a batch. Without one, all that are open and whatever else drives the target. */
const selection = { id: z.string().optional(), target: z.string().optional() };

export const runOperations = {
  /** Checks the values against the draft, or failing that the confirmed revision. It needs no desktop. */
  planRun: {
    request: z.strictObject({ name: z.string(), values: GivenValues }),
    reply: z.strictObject({ revision: Hash, status: z.string(), pack: Pack, values: Values }),
  },
  /** Safe to repeat with the same id. */
  startRun: {
    request: z.strictObject({
      runId: RunId,
      name: z.string(),
      values: GivenValues,
      secrets: Values,
      target: z.string(),
      sharing: Sharing,
      rehearse: z.boolean(),
      agent: AgentChoice.optional(),
      /** In place of the pack that `name` would be. */
      untaught: Untaught.optional(),
    }),
    reply: z.union([z.strictObject({ runId: RunId }), SecretsNeeded]),
  },
  /** Waits for the receipt. It brings the secrets, since the worker may have been restarted. */
  followRun: { request: z.strictObject({ runId: RunId, secrets: Values }), event: Wait, reply: ShownReceipt },
  /** Lets a run send the planned commit whose hash starts with `hash`. */
  approve: {
    request: z.strictObject({ runId: z.string(), hash: z.string() }),
    reply: z.strictObject({ approved: z.string() }),
  },
  /** Works with Temporal down. */
  stop: { request: z.strictObject(selection), reply: z.strictObject({ stopped: z.array(z.string()) }) },
  pause: {
    request: z.strictObject({ id: selection.id }),
    reply: z.strictObject({ paused: z.array(z.string()) }),
  },
  resume: {
    request: z.strictObject({ ...selection, secrets: Values }),
    reply: z.union([z.strictObject({ resumed: z.array(z.string()) }), SecretsNeeded]),
  },
  /** Newest first. */
  listRuns: {
    request: z.strictObject({ name: z.string().optional(), limit: z.int().positive() }),
    reply: z.array(RunSummary),
  },
  /** With `evidence`, each file of the evidence comes first as an event. */
  readReceipt: {
    request: z.strictObject({ runId: z.string(), evidence: z.boolean() }),
    event: z.strictObject({ file: z.string(), bytes: Bytes }),
    reply: ShownReceipt,
  },
} satisfies Operations;
