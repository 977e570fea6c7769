import { z } from 'zod';
import type { Operations } from './operation.ts';

const nothing = z.strictObject({});
const Variables = z.record(z.string(), z.string());

/** What a command hands to the worker, which outlives the shell that started it. It is kept in memory only. */
export const Caller = z.object({
  /** Without the secrets. */
  environment: Variables,
  directory: z.string(),
  /** The variables that were left out of `environment`, such as `REPRISE_SECRET_PIN`. */
  secrets: Variables,
});
export type Caller = z.infer<typeof Caller>;

export const StackStatus = z.strictObject({
  workerPid: z.int(),
  temporal: z.strictObject({
    address: z.string(),
    namespace: z.string(),
    webUrl: z.string().optional(),
    /** Of the embedded server. */
    pid: z.int().optional(),
  }),
  store: z.string(),
  /** Absent when Temporal does not answer. */
  openWorkflows: z.int().optional(),
  desktops: z.array(
    z.strictObject({
      id: z.string(),
      target: z.string(),
      taskQueue: z.string(),
      agentPid: z.int().optional(),
    }),
  ),
});
export type StackStatus = z.infer<typeof StackStatus>;

/** Every release must keep these as they are, so that a command can talk to a stack of another age. */
export const greetingOperations = {
  /** The first call on a connection. `setUp` says which Temporal and which store the worker uses. */
  hello: { request: Caller, reply: z.object({ builtAt: z.number(), setUp: z.string() }) },
  /** Ends the worker, unless it has work in hand. */
  retire: { request: nothing, reply: z.object({ retiring: z.boolean() }) },
} satisfies Operations;

export const stackOperations = {
  status: { request: nothing, reply: StackStatus },
} satisfies Operations;

export const offerOperations = {
  /** Lets the machines that share the store use a desktop as `worker:NAME`, until the call is cancelled. */
  offer: {
    request: z.strictObject({ target: z.string(), name: z.string(), replace: z.boolean() }),
    event: z.strictObject({ desktop: z.string() }),
    reply: nothing,
  },
} satisfies Operations;
