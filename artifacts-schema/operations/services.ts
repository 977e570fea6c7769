import { batchOperations } from './batches.ts';
import { bridgeOperations } from './bridge.ts';
import { campaignOperations } from './campaigns.ts';
import { evaluationOperations, suiteOperations } from './evaluations.ts';
import { instructionOperations } from './instructions.ts';
import { lookOperations } from './look.ts';
import type { Operations } from './operation.ts';
import { retentionOperations } from './retention.ts';
import { reviewOperations } from './review.ts';
import { runOperations } from './runs.ts';
import { scheduleOperations } from './schedules.ts';
import { offerOperations, stackOperations } from './stack.ts';
import { taskOperations } from './tasks.ts';
import { studyOperations } from './studies.ts';
import { teachOperations } from './teach.ts';
import { targetOperations } from './targets.ts';

/** All that a front end can ask of the worker. */
export const serviceOperations = {
  ...stackOperations,
  ...offerOperations,
  ...lookOperations,
  ...runOperations,
  ...instructionOperations,
  ...batchOperations,
  ...scheduleOperations,
  ...evaluationOperations,
  ...suiteOperations,
  ...bridgeOperations,
  ...campaignOperations,
  ...studyOperations,
  ...retentionOperations,
  ...teachOperations,
  ...taskOperations,
  ...reviewOperations,
  ...targetOperations,
} satisfies Operations;
export type ServiceOperations = typeof serviceOperations;
