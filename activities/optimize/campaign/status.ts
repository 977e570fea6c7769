import { join } from 'node:path';
import { type Campaign, FinalReport, Spending } from '../../../artifacts-schema/optimize/campaign.ts';
import { type TaskCard, TaskSet } from '../../../artifacts-schema/optimize/splits.ts';
import {
  attemptsUsedIn,
  type CampaignStatus,
  phaseOf,
  roundOf,
} from '../../../artifacts-schema/optimize/status.ts';
import { mean } from '../../../artifacts-schema/optimize/sums.ts';
import { EvaluationState } from '../../../artifacts-schema/evaluation.ts';
import { evaluationName } from '../../evaluate/evaluations.ts';
import { getNamed } from '../../store/named.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { baselineRuns, countRollouts, duePasses } from '../rollouts/results.ts';
import { memoName } from './campaigns.ts';
import { passFolderOf, workspaceOf } from './folders.ts';

const isIngested = ({ settings: { rollout } }: Campaign) => !rollout.model && !rollout.command;

function briefOf(campaign: Campaign): string | undefined {
  const isBriefed = campaign.settings.engineer.backend === 'brief' && phaseOf(campaign) === 'engineering';
  return isBriefed ? join(workspaceOf(campaign), 'BRIEF.md') : undefined;
}

function nextStepOf(campaign: Campaign): string {
  const { name, workflowId, trouble, harness, agent, attempt } = campaign;
  const command = (words: string) => `"reprise optimize ${words.replace('NAME', name)}"`;
  const [phase, brief] = [phaseOf(campaign), briefOf(campaign)];
  if (trouble) return `See to that, and run ${command('run NAME')}.`;
  if (workflowId) return `It is running. Follow it with ${command('run NAME')}.`;
  if (phase === 'finished')
    return `Use the harness ${agent ? `with --harness ${harness}` : `from ${command('export NAME DIR')}`}.`;
  if (phase === 'stopped') return `Open Test with ${command('test NAME --reason TEXT')}.`;
  if (isIngested(campaign) && duePasses(campaign).length > 0)
    return `Run each pass's harness on its suite.json, into its results folder. Then run ${command('ingest NAME')}.`;
  if (brief)
    return `Have a coding agent read ${brief} and write its ${attempt?.proposal ? 'edit' : 'proposal'}. Then run ${command('submit NAME')}.`;
  return `Run ${command('run NAME')}.`;
}

async function scoresOf(store: Store, campaign: Campaign): Promise<CampaignStatus['scores']> {
  if (!campaign.baseline) return undefined;
  const [runs, tasks] = await Promise.all([
    baselineRuns(store, campaign),
    getArtifact(store, TaskSet, campaign.tasks),
  ]);
  const level = (cards: TaskCard[]) =>
    mean(cards.map(({ task }) => mean((runs.get(task) ?? []).map(({ measure }) => measure.score))));
  return { search: level(tasks.search), validation: level(tasks.validation) };
}

async function liveOf(
  store: Store,
  { plan, workflowId, trouble }: Campaign,
): Promise<Pick<CampaignStatus, 'progress' | 'trouble'>> {
  const id = workflowId && plan?.evaluation;
  const { counts, note } =
    (id ? await getNamed(store, EvaluationState, evaluationName(id)) : undefined) ?? {};
  const isRunning = counts && counts.notRun > 0;
  return {
    progress: isRunning ? { done: counts.scheduled - counts.notRun, scheduled: counts.scheduled } : undefined,
    trouble: trouble ?? note,
  };
}

/** One line for whoever follows it. It reads little, since it is asked for again and again. */
export async function newsOf(store: Store, campaign: Campaign): Promise<string> {
  const { progress, trouble } = await liveOf(store, campaign);
  const { attempt, ledger, stopped } = campaign;
  const [phase, last, [due]] = [phaseOf(campaign), ledger.at(-1), duePasses(campaign)];
  return [
    ...(last && phase === 'engineering'
      ? [`Attempt ${last.number} was ${last.outcome.replace('_', ' ')}.`]
      : []),
    `${stopped ? 'Search has ended' : `Round ${roundOf(campaign)}`}${attempt ? `, attempt ${attempt.number}` : ''}: ${phase}.`,
    ...(progress
      ? [`${progress.done} of ${progress.scheduled} rollouts done.`]
      : due
        ? [`Pass ${due.id}.`]
        : []),
    ...(trouble ? [trouble] : []),
  ].join(' ');
}

export async function statusOf(store: Store, campaign: Campaign): Promise<CampaignStatus> {
  const { name, createdAt, baselineHarness, harness, stopped, workflowId, settings, test } = campaign;
  const spending = await getNamed(store, Spending, memoName(name, 'spending'));
  const { progress, trouble } = await liveOf(store, campaign);
  return {
    ...{ name, createdAt, phase: phaseOf(campaign), next: nextStepOf({ ...campaign, trouble }) },
    ...{ stopped, trouble, workflowId, baselineHarness, harness, gate: settings.gate },
    ...{ round: Math.min(roundOf(campaign), settings.rounds), rounds: settings.rounds },
    ...{
      attemptsUsed: attemptsUsedIn(campaign),
      attempts: settings.attempts,
      promotions: roundOf(campaign) - 1,
    },
    rollouts: await countRollouts(store, campaign, Object.keys(campaign.passes)),
    scores: await scoresOf(store, campaign),
    due: duePasses(campaign).map((pass) => ({
      ...{ ...pass, tasks: pass.tasks.length },
      folder: isIngested(campaign) ? passFolderOf(campaign, pass) : undefined,
    })),
    progress,
    modelCalls: spending?.count ?? 0,
    costUsd: spending?.costUsd,
    brief: briefOf(campaign),
    test: test && { reason: test.reason, openedAt: test.openedAt },
    report: test?.report ? await getArtifact(store, FinalReport, test.report) : undefined,
  };
}
