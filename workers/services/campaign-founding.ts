import { keyHolderOf } from '../../activities/optimize/campaign/campaigns.ts';
import type { Founding } from '../../activities/optimize/campaign/create.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { installation } from '../installation.ts';
import type { Stack } from '../stack/stack.ts';
import { shippedHarness } from './agent.ts';
import { setUpSolo } from './solo.ts';

export const foundingOf = (
  stack: Stack,
  caller: Caller,
  name: string,
  request: Pick<Founding, 'file' | 'acceptsUnconfined'>,
): Founding => ({
  ...{ ...request, installation, home: stack.home.root, store: stack.store, homeQueue: stack.homeQueue },
  shippedHarness: () => shippedHarness(stack.store),
  chooseModel: (choice) => stack.work.models.choose(keyHolderOf(name), 'strong', choice, caller),
  async setUpAgent({ model, effort, maxSteps, horizon }, harness) {
    // Each rollout has its own instruction. Only the agent is the same for all.
    const { agent } = await setUpSolo(stack, caller, keyHolderOf(name), {
      ...{ instruction: name, platform: 'x11', model: { model, effort }, harness, horizon, evidence: {} },
      limits: { calls: maxSteps, actions: maxSteps * horizon },
    });
    return agent;
  },
});
