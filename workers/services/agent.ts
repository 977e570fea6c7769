import { readFile } from 'node:fs/promises';
import { untaughtPack } from '../../activities/agent/untaught.ts';
import { findRun } from '../../activities/run/open-runs.ts';
import type { RunLog } from '../../activities/run/run-log.ts';
import { putArtifact } from '../../activities/store/store.ts';
import type { AgentChoice, AgentSetup } from '../../artifacts-schema/agent.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Untaught } from '../../artifacts-schema/operations/runs.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { builtFile } from '../installation.ts';
import type { Stack } from '../stack/stack.ts';
import type { Work } from '../work.ts';
import { checkSentence } from './instructions.ts';

const usualLimits = { calls: 20, actions: 60 };
const noChoice: AgentChoice = { run: {}, recovery: {}, strong: {}, limits: {} };

/** Nothing if no model is named. It sends nothing to any. */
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
  if (!recovery && choice.strong.model !== undefined)
    throw new UsageError('--strong-model takes over from another. Add --model.');
  if (!recovery) return undefined;
  const { calls = usualLimits.calls, actions = usualLimits.actions, spendUsd } = choice.limits;
  const unpriced = [run, recovery, strong].find((setup) => setup && !setup.price);
  if (spendUsd !== undefined && unpriced)
    throw new UsageError(
      `Spending is limited, and ${unpriced.model} has no price. Give it one in REPRISE_MODEL_PRICES.`,
    );
  const harness = await store.put(await readFile(builtFile('harness.mjs')));
  work.harnesses.warm(harness);
  return { run, recovery, strong, harness, limits: { calls, actions, spendUsd } };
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
  const pack = untaughtPack(instruction, hello.platform, await call('windows', {}), window);
  return { pack, revision: await putArtifact(store, Pack, pack) };
}

/** Gives a restarted worker the keys of a run's models. */
export async function provideKeysAgain({ models }: Work, caller: Caller, { request }: RunLog): Promise<void> {
  const { run, recovery, strong } = request.agent ?? {};
  for (const setup of [run, recovery, strong])
    if (setup) await models.provideAgain(request.holder, setup, caller);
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
