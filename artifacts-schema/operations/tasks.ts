import { z } from 'zod';
import { TaskProof } from '../task-family.ts';
import { Task, TaskReset, TaskScore } from '../task.ts';
import type { Operations } from './operation.ts';

/** `file` is as the caller wrote it. */
const taskOnTarget = z.strictObject({ file: z.string(), target: z.string() });

export const taskOperations = {
  setUpTask: {
    /** A task that is to be recorded is refused, before anything is touched, if it may not be. */
    request: taskOnTarget.extend({ toRecord: z.enum(['by-hand', 'scripted']).optional() }),
    reply: Task.pick({ id: true, instruction: true, parameters: true, variant: true }).extend({
      reset: TaskReset,
    }),
  },
  evaluateTask: {
    request: taskOnTarget.extend({ gaveUp: z.boolean() }),
    reply: TaskScore.extend({ id: z.string() }),
  },
  /** `file` may be a folder. Each proof is also sent as it is made. */
  proveTasks: { request: taskOnTarget, event: TaskProof, reply: z.array(TaskProof) },
} satisfies Operations;
