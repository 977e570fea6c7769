import type { lookOperations } from '../../artifacts-schema/operations/look.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';

export const lookService = ({ desktops }: Stack, caller: Caller): Handlers<typeof lookOperations> => ({
  windows: async ({ target }) => (await desktops.agent(target, caller)).call('windows', {}),
  capture: async ({ target, ...request }) => (await desktops.agent(target, caller)).call('capture', request),
  async captureDesktop({ desktop, ...request }) {
    const agent = await desktops
      .all()
      .find(({ id }) => id === desktop)
      ?.agent();
    return { picture: await agent?.call('capture', request) };
  },
});
