import { z } from 'zod';
import type { Operations } from './operation.ts';

const named = z.strictObject({ name: z.string() });
const nothing = z.strictObject({});

/** By pass and then by task, why each rollout has to be made again. */
export const Rerun = z.record(z.string(), z.record(z.string(), z.string()));
export type Rerun = z.infer<typeof Rerun>;

/** `stop` takes the id of a campaign's workflow too, and leaves the campaign ready to go on. */
export const campaignOperations = {
  initCampaign: {
    request: named.extend({ file: z.string(), acceptsUnconfined: z.boolean() }),
    reply: nothing,
  },
  /** Starts its workflow, unless one is running. */
  startCampaign: { request: named, reply: z.strictObject({ id: z.string(), url: z.string().optional() }) },
  /** Waits until it stops or needs a person. It brings the caller's keys, since the worker may have been restarted. */
  followCampaign: { request: named, event: z.strictObject({ news: z.string() }), reply: nothing },
  /** Gives up the open attempt. With `stop`, no other follows. */
  abortCampaign: { request: named.extend({ stop: z.boolean() }), reply: nothing },
  /** `roots` are by pass. With none, every pass that is due is read from its own folder. */
  ingestRollouts: {
    request: named.extend({ roots: z.record(z.string(), z.string()), vouched: z.boolean() }),
    reply: z.strictObject({ ingested: z.array(z.string()), rerun: Rerun }),
  },
  /** Takes what a coding agent has written: first its proposal, and then its edit. */
  submitWork: { request: named, reply: z.strictObject({ faults: z.array(z.string()) }) },
  openTest: { request: named.extend({ reason: z.string() }), reply: nothing },
} satisfies Operations;
