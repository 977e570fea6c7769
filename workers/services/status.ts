import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { stackOperations } from '../../artifacts-schema/operations/stack.ts';
import { countOpenWorkflows, type Stack } from '../stack/stack.ts';

export const statusService = (stack: Stack): Handlers<typeof stackOperations> => ({
  async status() {
    const { address, namespace, webUrl, embedded } = stack.server;
    return {
      workerPid: process.pid,
      temporal: { address, namespace, webUrl, pid: embedded?.pid },
      store: stack.settings.store,
      openWorkflows: await countOpenWorkflows(stack),
      desktops: stack.desktops.describe(),
    };
  },
});
