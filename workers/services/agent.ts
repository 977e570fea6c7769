import { readFile } from 'node:fs/promises';
import { putHarness } from '../../activities/agent/harnesses.ts';
import { untaughtPack, windowNamed } from '../../activities/agent/untaught.ts';
import { findRun } from '../../activities/run/find-run.ts';
import { getArtifact, putArtifact, type Store } from '../../activities/store/store.ts';
import type { AgentChoice, AgentSetup } from '../../artifacts-schema/agent.ts';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { Harness } from '../../artifacts-schema/harness.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Untaught } from '../../artifacts-schema/operations/runs.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { workerNamedBy } from '../desktops/offers.ts';
import { builtFile } from '../installation.ts';
import type { Stack } from '../stack/stack.ts';
import type { Work } from '../work.ts';
import { checkSentence } from './instructions.ts';

const usualLimits = { calls: 20, actions: 60 };
const noChoice: AgentChoice = { run: {}, recovery: {}, strong: {}, limits: {} };

/** The harness of this release. */
export const shippedHarness = async (store: Store): Promise<Hash> =>
  putHarness(store, JSON.parse(await readFile(builtFile('harness.json'), 'utf8')) as Harness['files']);

async function findHarness(store: Store, named?: string): Promise<Hash> {
  if (named === undefined) return shippedHarness(store);
  const { data: hash } = Hash.safeParse(named);
  const found = hash && (await getArtifact(store, Harness, hash).catch(() => undefined));
  if (hash && found) return hash;
  throw new UsageError(
    `There is no harness "${named}". Give its whole hash, as a receipt or a campaign shows it.`,
  );
}

/** Nothing if no model is named. It sends nothing to any. The keys are kept until `models.forget(holder)`. */
export async function setUpAgent(
  { work, store }: Stack,
  caller: Caller,
  holder: string,
  choice = noChoice,
): Promise<AgentSetup | undefined> {
  const choose = (role: 'run' | 'recovery' | 'strong') =>
    work.models.choose(holder, role, choice[role], caller);
  if (choice.run.model === 'none' && choice.recovery.model === undefined) return undefined;
  const [run, named, strong] = await Promise.all([choose('run'), choose('recovery'), choose('strong')]);
  const recovery = named ?? run;
  if (!recovery && (choice.strong.model ?? 'none') !== 'none')
    throw new UsageError('--strong-model takes over from another. Add --model.');
  if (!recovery) return undefined;
  const { calls = usualLimits.calls, actions = usualLimits.actions, spendUsd } = choice.limits;
  const unpriced = [run, recovery, strong].find((setup) => setup && !setup.price);
  if (spendUsd !== undefined && unpriced)
    throw new UsageError(
      `Spending is limited, and ${unpriced.model} has no price. Give it one in REPRISE_MODEL_PRICES.`,
    );
  const harness = await findHarness(store, choice.harness);
  work.harnesses.warm(harness);
  return { run, recovery, strong, harness, keyHolder: holder, limits: { calls, actions, spendUsd } };
}

export function refuseOtherWorkers(targets: string[]): void {
  if (targets.some((target) => workerNamedBy(target) !== undefined))
    throw new UsageError(
      "A model's key does not travel to another worker. Use --model none, or an ssh:// target.",
    );
}

/** The limits that were chosen are the whole batch's. Each row keeps the usual ones too. */
export async function setUpBatchAgent(
  stack: Stack,
  caller: Caller,
  batchId: string,
  { agent: choice, targets }: BatchOptions,
): Promise<AgentSetup | undefined> {
  const agent = choice && (await setUpAgent(stack, caller, batchId, choice));
  if (!agent) return undefined;
  refuseOtherWorkers(targets);
  return { ...agent, limits: usualLimits, batchLimits: choice.limits };
}

export async function packOfOneGoal(
  { store, desktops }: Stack,
  caller: Caller,
  target: string,
  { instruction, window }: Untaught,
  agent?: AgentSetup,
) {
  checkSentence(instruction, 'the instruction');
  if (!agent) throw new UsageError('--no-pack needs a model. Add --model.');
  const { call, hello } = await desktops.agent(target, caller);
  const stack = await call('windows', {});
  const isBare = window === undefined && !stack.some(({ kind }) => kind === 'main' || kind === 'dialog');
  const pack = untaughtPack(instruction, hello.platform, isBare ? {} : { main: windowNamed(stack, window) });
  return {
    pack,
    revision: await putArtifact(store, Pack, pack),
    agent: { ...agent, wholeDesktop: isBare || undefined },
  };
}

/** Gives a restarted worker the keys of a run's models. */
export async function provideKeysAgain({ models }: Work, caller: Caller, agent?: AgentSetup): Promise<void> {
  if (!agent) return;
  for (const setup of [agent.run, agent.recovery, agent.strong])
    if (setup) await models.provideAgain(agent.keyHolder, setup, caller);
}

export async function approve(
  { records }: Work,
  runId: string,
  named: string,
): Promise<{ approved: string }> {
  const log = await findRun(records, runId);
  const { approval, description = '' } = log.standing.agency.due ?? {};
  if (approval === undefined || log.standing.ended || log.standing.receipt)
    throw new UsageError(`${runId} is not waiting for an approval.`);
  if (named.length < 8 || !approval.startsWith(named.toLowerCase()))
    throw new UsageError(
      `"${named}" is not the commit that ${runId} waits on. The waiting command shows it and its hash.`,
    );
  await log.append({ kind: 'approved', approval });
  return { approved: description };
}
