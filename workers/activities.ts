import type { OpenDesktop } from './desktops/registry.ts';
import type { Stack } from './stack/stack.ts';

/** They run beside the workflows, and touch no desktop. */
export const controlActivities = (_stack: Stack) => ({});

/** They run on one desktop's task queue. */
export const desktopActivities = (_stack: Stack, desktop: OpenDesktop) => ({
  greetAgent: async () => (await desktop.agent()).hello,
});
