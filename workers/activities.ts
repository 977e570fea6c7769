import { createCompileActivities } from '../activities/compile/compile-activities.ts';
import { compileTrace } from '../activities/compile/compile-trace.ts';
import { createDesktopActivities } from '../activities/run/desktop-activities.ts';
import { createReceiptActivities } from '../activities/run/receipt.ts';
import type { OpenDesktop } from './desktops/registry.ts';
import type { Stack } from './stack/stack.ts';

/** They run beside the workflows, and touch no desktop. */
export const controlActivities = ({ work, store }: Stack) => ({
  ...createCompileActivities(store, compileTrace),
  ...createReceiptActivities(work.records),
});

/** They run on one desktop's task queue. */
export const desktopActivities = ({ work }: Stack, { id, agent, launchEnvironment }: OpenDesktop) => ({
  ...createDesktopActivities({ ...work, desktop: id, agent, launchEnvironment }),
});
