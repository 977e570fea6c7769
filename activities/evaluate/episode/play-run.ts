import { mapValues } from '../../../artifacts-schema/comparison/values.ts';
import type { InfrastructureFailure, Move, Play, Player } from '../../../artifacts-schema/episode.ts';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { EpisodeTurn } from '../../../artifacts-schema/evaluation-progress.ts';
import {
  type FailureKind,
  type ModelCall,
  passingFailures,
  type Tokens,
} from '../../../artifacts-schema/model.ts';
import { isSuccess } from '../../../artifacts-schema/outcome.ts';
import { Pack } from '../../../artifacts-schema/pack.ts';
import type { Receipt } from '../../../artifacts-schema/receipt.ts';
import { RunEntry, type RunRequest, type Wait } from '../../../artifacts-schema/run.ts';
import { closeRun } from '../../run/receipt.ts';
import { RunLog } from '../../run/run-log.ts';
import { getArtifact, putArtifact } from '../../store/store.ts';
import { isReset } from '../episodes.ts';
import { inWork, lostTo, type Sitting } from './sitting.ts';

type Runner = Exclude<Player, { kind: 'command' }>;

export type Account = { play: Play; receipt: Receipt; failure?: InfrastructureFailure; wait?: Wait };

/** The provider's doing, and not the model's. */
const outages: FailureKind[] = [
  ...passingFailures,
  'keyless',
  'unauthorized',
  'quota',
  'rejected',
  'unrecorded',
];

async function subjectOf(
  sitting: Sitting,
  { name, revision, values, agent }: Runner,
): Promise<Pick<RunRequest, 'name' | 'revision' | 'values'>> {
  const { records } = sitting.lab;
  const ground = await sitting.ground();
  const [{ hello }, pack] = await Promise.all([ground.agent(), records.pack(revision)]);
  const subject = { name, revision, values: mapValues(values, (value) => inWork(value, ground)) };
  if (pack.platform === hello.platform) return subject;
  // A solo run's pack holds only the instruction, and was made with no desktop to ask.
  if (agent?.solo)
    return {
      ...subject,
      revision: await putArtifact(records.store, Pack, { ...pack, platform: hello.platform }),
    };
  throw new UsageError(`"${name}" was taught on ${pack.platform}, and the target is ${hello.platform}.`);
}

export async function requestRun(sitting: Sitting, player: Runner): Promise<EpisodeTurn> {
  const { lab, id, spec, episode, evaluation } = sitting;
  const runId = `${id}-r${episode.superseded.length + 1}`;
  const subject = await subjectOf(sitting, player).catch(messageOf);
  if (typeof subject === 'string') return sitting.count(lostTo({ phase: 'set-up', message: subject }));
  const { desktop, taskQueue } = await sitting.ground();
  await sitting.note({ stage: 'playing', runId });
  await RunLog.request(lab.records.store, {
    ...{ ...subject, runId, desktop, holder: id, agent: player.agent && { ...player.agent, keyHolder: id } },
    ...{ sharing: {}, rehearse: false, abandon: false },
    sharesData: evaluation.plan.targets.length > 1 && !spec.task,
    episode: {
      isReset: spec.resetElsewhere === true || isReset(spec),
      isDisposable: spec.task !== undefined,
    },
  });
  return { status: 'run', runId, desktopQueue: taskQueue, timeoutMs: Math.ceil(spec.timeoutSeconds * 1000) };
}

function trajectoryOf({ standing }: RunLog, { steps }: Receipt): Move[] {
  const plans = standing.agency.episodes.flat().flatMap(({ plan }) => plan ?? []);
  const planned = new Map(
    plans.flatMap(({ steps: moves, reason }) =>
      moves.map(({ step, description, point }, index) => [
        step.id,
        { description, point, reason: index === 0 ? reason : undefined },
      ]),
    ),
  );
  return steps.map(({ step, summary, status, frames }) => {
    const { description = summary, reason, point } = planned.get(step) ?? {};
    return { action: description, thought: reason, point, status, frames };
  });
}

function tokensOf(calls: ModelCall[]): Tokens | undefined {
  const counted = calls.flatMap(({ tokens }) => tokens ?? []);
  const sum = (kind: keyof Tokens) => counted.reduce((total, tokens) => total + tokens[kind], 0);
  if (counted.length === 0) return undefined;
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
}

function failureOf(
  { standing }: RunLog,
  { outcome, reason, agent }: Receipt,
): InfrastructureFailure | undefined {
  if (isSuccess(outcome)) return undefined;
  const last = agent?.calls.at(-1)?.failure;
  if (last && outages.includes(last)) return { phase: 'model', message: reason };
  return standing.faults.length > 0 ? { phase: 'run', message: reason } : undefined;
}

/** Closes the run if need be. Nothing if it was never requested. */
export async function accountOfRun(
  { lab: { records } }: Sitting,
  runId: string,
): Promise<Account | undefined> {
  const log = await records.log(runId);
  if (!log) return undefined;
  const { hash, receipt } = await closeRun(records, log, 'broken');
  const { outcome, reason, steps, modelCalls, agent } = receipt;
  const { event: last } = await getArtifact(records.store, RunEntry, receipt.log);
  const turns = log.standing.agency.episodes.flat();
  const gaveUp = log.request.agent?.solo && turns.at(-1)?.plan?.next === 'give-up';
  const play: Play = {
    claim: isSuccess(outcome) ? 'done' : gaveUp ? 'infeasible' : 'halted',
    reason,
    run: { runId, receipt: hash, outcome },
    trajectory: trajectoryOf(log, receipt),
    lastThought: turns.at(-1)?.plan?.reason,
    actions: steps.filter(({ status }) => status !== 'halted').length,
    modelCalls,
    recoveries: turns.filter(
      ({ trouble }, index) => (trouble && trouble !== turns[index - 1]?.trouble) || turns[index - 1]?.setback,
    ).length,
    tokens: tokensOf(agent?.calls ?? []),
    costUsd: agent ? agent.costUsd : 0,
    modelMs: (agent?.calls ?? []).reduce((sum, { latencyMs }) => sum + latencyMs, 0),
  };
  return {
    play,
    receipt,
    failure: failureOf(log, receipt),
    wait: last.kind === 'waiting' ? last.wait : undefined,
  };
}
