import { routeByWording } from '../../activities/agent/routing.ts';
import { packPlayer } from '../../activities/evaluate/players.ts';
import { confirmedRevisions } from '../../activities/library/indexes.ts';
import type { BridgePolicy, BridgeTask } from '../../artifacts-schema/bridge.ts';
import type { EpisodeSpec, Player } from '../../artifacts-schema/episode.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { bridgeOperations } from '../../artifacts-schema/operations/bridge.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { parseArena } from '../../targets/client/target.ts';
import { refreshArena } from '../desktops/arenas.ts';
import type { Stack } from '../stack/stack.ts';
import { setUpAgent } from './agent.ts';
import { openEvaluation } from './evaluations.ts';
import { checkSentence } from './instructions.ts';
import { readRunnable } from './run.ts';
import { setUpSolo } from './solo.ts';
import { startWorkflow } from './starting.ts';

const horizon = 5;

export function bridgeService(stack: Stack, caller: Caller): Handlers<typeof bridgeOperations> {
  const { store, work } = stack;

  async function hasModel({ agent }: BridgePolicy): Promise<boolean> {
    const holder = crypto.randomUUID();
    return (
      (await setUpAgent(stack, caller, holder, agent).finally(() => work.models.forget(holder))) !== undefined
    );
  }

  async function taughtPlayer(instruction: string): Promise<Player | undefined> {
    const revisions = await confirmedRevisions(store);
    const found = routeByWording(
      await Promise.all(revisions.map((hash) => work.records.pack(hash))),
      instruction,
    );
    return found && packPlayer(await readRunnable(stack, found.name), { given: found.values });
  }

  async function soloPlayer(id: string, { instruction, maxSteps }: BridgeTask, { agent }: BridgePolicy) {
    const choice = {
      model: agent.run,
      harness: agent.harness,
      limits: { calls: maxSteps, actions: maxSteps * horizon },
    };
    const solo = { ...choice, instruction, platform: 'x11', horizon, evidence: {} } as const;
    const parts = await setUpSolo(stack, caller, id, solo).finally(() => work.models.forget(id));
    return { kind: 'run', values: {}, ...parts } satisfies Player;
  }

  async function open(id: string, task: BridgeTask, policy: BridgePolicy): Promise<boolean> {
    const { instruction, target } = task;
    if (!parseArena(target))
      throw new UsageError(`The bridge drives only arena://host[:port], and not "${target}".`);
    checkSentence(instruction, 'the instruction');
    const taught = policy.packs ? await taughtPlayer(instruction) : undefined;
    const player = taught ?? ((await hasModel(policy)) ? await soloPlayer(id, task, policy) : undefined);
    if (!player) return false;
    await refreshArena(stack.desktops, target, caller);
    const spec: EpisodeSpec = {
      ...{ case: 'bridged', condition: taught ? 'model-free' : 'model', instruction, player },
      ...{
        parameters: {},
        resets: [],
        resetElsewhere: true,
        frozen: [],
        timeoutSeconds: policy.timeoutSeconds,
      },
    };
    const plan = { specs: [spec], schedule: [{ spec: 0, repetition: 1 }], targets: [target] };
    await openEvaluation(stack, caller, { id, kind: 'rollout', name: 'bridge', unattended: true, ...plan });
    return true;
  }

  return {
    async checkBridge(policy) {
      if (policy.packs && (await confirmedRevisions(store)).length === 0)
        throw new UsageError(
          'No pack is confirmed. Teach one with "reprise record NAME", or leave out --packs.',
        );
      if ((await hasModel(policy)) || policy.packs) return {};
      throw new UsageError('Say who does the tasks: add --model, --packs or both.');
    },

    async startBridged({ id, task, policy }) {
      const started = (await work.evaluations.find(id)) !== undefined || (await open(id, task, policy));
      if (started)
        await startWorkflow(stack, 'runEvaluation', { workflowId: id, summary: 'bridge', args: [id] });
      return { started };
    },
  };
}
