import { createInquiryActivities } from '../activities/agent/inquiries.ts';
import { createReportActivities } from '../activities/batch/report-activities.ts';
import { createRowActivities } from '../activities/batch/row-activities.ts';
import { createScheduleActivities } from '../activities/batch/schedules.ts';
import { createCompilerAgentActivities } from '../activities/compile/agent/activities.ts';
import { createCompileActivities } from '../activities/compile/compile-activities.ts';
import { compileTrace } from '../activities/compile/compile-trace.ts';
import { createEvaluationActivities } from '../activities/evaluate/evaluation-activities.ts';
import { createEpisodeActivities } from '../activities/evaluate/home-activities.ts';
import { createNightlyActivities } from '../activities/evaluate/suite/nightly-activities.ts';
import { createCampaignActivities } from '../activities/optimize/campaign/activities.ts';
import { createDesktopActivities } from '../activities/run/desktop-activities.ts';
import { createReceiptActivities } from '../activities/run/receipt.ts';
import type { OpenDesktop } from './desktops/registry.ts';
import { createLab } from './lab.ts';
import { showNotification } from './notification.ts';
import { openScheduled } from './services/schedules.ts';
import { gatherSecrets } from './services/secrets.ts';
import { openNightly } from './services/suites.ts';
import type { Stack } from './stack/stack.ts';
import { createStudio } from './studio.ts';

/** They run beside the workflows, and touch no desktop. */
export const controlActivities = ({ work, store }: Stack) => ({
  ...createCompilerAgentActivities(store, work.models),
  ...createCompileActivities(store, compileTrace),
  ...createInquiryActivities(work.records, work.models),
  ...createReceiptActivities(work.records),
  ...createEvaluationActivities(work.evaluations),
  ...createRowActivities(work.batches),
});

/** They use this machine's files, so no other machine's worker may take them. */
export const homeActivities = (stack: Stack) => ({
  ...createReportActivities(stack.work.batches, stack.work.provisions, showNotification),
  ...createScheduleActivities(
    stack.store,
    (schedule, signal) => openScheduled(stack, schedule, signal),
    showNotification,
  ),
  ...createCampaignActivities(createStudio(stack)),
  ...createEpisodeActivities(createLab(stack)),
  ...createNightlyActivities(stack.work.evaluations, (schedule, id) => openNightly(stack, schedule, id)),
});

/** They run on one desktop's task queue. */
export const desktopActivities = ({ work }: Stack, desktop: OpenDesktop) => ({
  ...createDesktopActivities({
    ...work,
    desktop: desktop.id,
    agent: desktop.agent,
    launchEnvironment: desktop.launchEnvironment,
    hostProvisions: (names) =>
      desktop.host && { ...gatherSecrets(names, {}, desktop.host), environment: desktop.host.environment },
  }),
});
