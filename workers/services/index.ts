import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { ServiceOperations } from '../../artifacts-schema/operations/services.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';
import { batchService } from './batch.ts';
import { bridgeService } from './bridge.ts';
import { campaignService, stoppingCampaigns } from './campaigns.ts';
import { compileService } from './compile.ts';
import { steeringEvaluations } from './evaluation-steering.ts';
import { evaluationService } from './evaluations.ts';
import { instructionService } from './instructions.ts';
import { lookService } from './look.ts';
import { offerService } from './offer.ts';
import { receiptService } from './receipts.ts';
import { retentionService } from './retention.ts';
import { reviewService } from './review.ts';
import { runService } from './run.ts';
import { scheduleService } from './schedules.ts';
import { statusService } from './status.ts';
import { steeringService } from './steering.ts';
import { studyService } from './studies.ts';
import { suiteService } from './suites.ts';
import { taskService } from './tasks.ts';
import { teachService } from './teach.ts';
import { targetService } from './targets.ts';

export const createServices = (stack: Stack, caller: Caller): Handlers<ServiceOperations> => ({
  ...statusService(stack),
  ...offerService(stack, caller),
  ...lookService(stack, caller),
  ...teachService(stack, caller),
  ...taskService(stack, caller),
  ...compileService(stack, caller),
  ...reviewService(stack),
  ...runService(stack, caller),
  ...instructionService(stack, caller),
  ...stoppingCampaigns(stack, steeringEvaluations(stack, caller, steeringService(stack, caller))),
  ...receiptService(stack),
  ...batchService(stack, caller),
  ...scheduleService(stack, caller),
  ...evaluationService(stack, caller),
  ...suiteService(stack, caller),
  ...bridgeService(stack, caller),
  ...campaignService(stack, caller),
  ...studyService(stack, caller),
  ...retentionService(stack, caller),
  ...targetService(stack, caller),
});
