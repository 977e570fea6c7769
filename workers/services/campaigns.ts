import { keyHolderOf } from '../../activities/optimize/campaign/campaigns.ts';
import { abandoned } from '../../activities/optimize/campaign/ledger.ts';
import { newsOf } from '../../activities/optimize/campaign/status.ts';
import { isRunning } from '../../activities/run/turn.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { campaignOperations } from '../../artifacts-schema/operations/campaigns.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { ServiceOperations } from '../../artifacts-schema/operations/services.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Campaign } from '../../artifacts-schema/optimize/campaign.ts';
import { phaseOf } from '../../artifacts-schema/optimize/status.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import type { Stack } from '../stack/stack.ts';
import { createStudio } from '../studio.ts';
import { foundingOf } from './campaign-founding.ts';
import { awaitClosing, startWorkflow, watching } from './starting.ts';

async function provideKeys({ work }: Stack, caller: Caller, { name, models, plan }: Campaign): Promise<void> {
  for (const setup of Object.values(models)) await work.models.provideAgain(keyHolderOf(name), setup, caller);
  work.campaigns.callers.set(name, caller);
  if (plan?.evaluation) work.evaluations.callers.set(plan.evaluation, caller);
}

const cancel = ({ temporal }: Stack, workflowId: string) =>
  temporal.workflow
    .getHandle(workflowId)
    .cancel()
    .catch(() => {});

/** A workflow that was terminated could not say that it had ended. */
async function release({ work }: Stack, name: string, workflowId: string): Promise<void> {
  await work.campaigns.change(name, (now) =>
    now.workflowId === workflowId ? { workflowId: undefined } : undefined,
  );
}

/** The workflow is named in the store before it is started, so after a kill between the two it is started here. */
async function start(stack: Stack, name: string): Promise<string> {
  const fresh = newWorkflowId('campaign');
  const { workflowId = fresh, homeQueue } = await stack.work.campaigns.change(name, (now) =>
    now.workflowId ? undefined : { workflowId: fresh, trouble: undefined },
  );
  await startWorkflow(stack, 'runCampaign', { workflowId, summary: name, args: [name, homeQueue] });
  if (workflowId === fresh || (await isRunning(stack.temporal, workflowId))) return workflowId;
  await release(stack, name, workflowId);
  return start(stack, name);
}

async function openAtRest(stack: Stack, caller: Caller, name: string, signal: AbortSignal) {
  const state = await stack.work.campaigns.read(name);
  if (state.workflowId)
    throw new UsageError(
      `${name} is running. Follow it with "reprise optimize run ${name}" until it needs you.`,
    );
  await provideKeys(stack, caller, state);
  const { OpenCampaign } = await import('../../activities/optimize/campaign/open-campaign.ts');
  return OpenCampaign.open(createStudio(stack), state, signal);
}

export const campaignService = (stack: Stack, caller: Caller): Handlers<typeof campaignOperations> => ({
  async initCampaign({ name, ...request }) {
    const { createCampaign } = await import('../../activities/optimize/campaign/create.ts');
    await createCampaign(name, foundingOf(stack, caller, name, request));
    return {};
  },

  async startCampaign({ name }) {
    await provideKeys(stack, caller, await stack.work.campaigns.read(name));
    const id = await start(stack, name);
    return { id, url: stack.webUrlOf(id) };
  },

  async followCampaign({ name }, { signal, emit }) {
    const { campaigns } = stack.work;
    const campaign = await campaigns.read(name);
    if (!campaign.workflowId) return {};
    await provideKeys(stack, caller, campaign);
    const look = async () => ({ news: await newsOf(stack.store, await campaigns.read(name)) });
    await awaitClosing(stack, campaign.workflowId, signal).finally(watching(look, emit));
    await release(stack, name, campaign.workflowId);
    return {};
  },

  async abortCampaign({ name, stop }, { signal }) {
    let running: string | undefined;
    await stack.work.campaigns.change(name, async (now) => {
      running = now.workflowId;
      const stopping = stop && !now.stopped ? ({ stopped: 'operator_stop', plan: undefined } as const) : {};
      return {
        ...(await abandoned(stack.store, now)),
        ...stopping,
        workflowId: undefined,
        trouble: undefined,
      };
    });
    if (running) await cancel(stack, running);
    if (running) await awaitClosing(stack, running, signal);
    return {};
  },

  async ingestRollouts({ name, roots, vouched }, { signal }) {
    const { ingest } = await import('../../activities/optimize/rollouts/external.ts');
    return ingest(await openAtRest(stack, caller, name, signal), roots, vouched);
  },

  async submitWork({ name }, { signal }) {
    const campaign = await openAtRest(stack, caller, name, signal);
    if (campaign.settings.engineer.backend !== 'brief' || phaseOf(campaign.state) !== 'engineering')
      throw new UsageError(`${name} waits for no coding agent. See "reprise optimize status ${name}".`);
    const { takeWork } = await import('../../activities/optimize/engineer/workspace.ts');
    return { faults: await takeWork(campaign) };
  },

  async openTest({ name, reason }) {
    const { testOpened } = await import('../../activities/optimize/campaign/sealed-test.ts');
    await stack.work.campaigns.change(name, (now) => testOpened(now, reason));
    return {};
  },
});

/** `stop` ends a campaign's workflow, and with it any rollouts. `optimize run` takes it up again. */
export function stoppingCampaigns<Steering extends Pick<Handlers<ServiceOperations>, 'stop'>>(
  stack: Stack,
  others: Steering,
): Steering {
  async function stopCampaigns(id?: string): Promise<string[]> {
    const running = (await stack.work.campaigns.all()).flatMap(({ workflowId }) => workflowId ?? []);
    const chosen = running.filter((each) => each === (id ?? each));
    for (const each of chosen) void cancel(stack, each);
    return chosen;
  }
  const stop: Handlers<ServiceOperations>['stop'] = async (request, context) => {
    if (/^campaign-\d{8}-\d{9}-\w{6}$/.test(request.id ?? ''))
      return { stopped: await stopCampaigns(request.id) };
    const { stopped } = await others.stop(request, context);
    return {
      stopped: [...stopped, ...(request.id === undefined ? await stopCampaigns().catch(() => []) : [])],
    };
  };
  return { ...others, stop };
}
