import { z } from 'zod';
import { BridgePolicy, BridgeTask } from '../bridge.ts';
import { EvaluationId } from '../evaluation.ts';
import type { Operations } from './operation.ts';

export const bridgeOperations = {
  /** Refuses a policy under which no task could be done. It sends nothing to a model. */
  checkBridge: { request: BridgePolicy, reply: z.strictObject({}) },
  /** Starts an evaluation of one episode, unless nothing can do the task. Safe to repeat with the same id. */
  startBridged: {
    request: z.strictObject({ id: EvaluationId, task: BridgeTask, policy: BridgePolicy }),
    reply: z.strictObject({ started: z.boolean() }),
  },
} satisfies Operations;
