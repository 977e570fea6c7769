import type { Chore, Move } from '../../../artifacts-schema/optimize/campaign.ts';
import { attemptsUsedIn, roundOf } from '../../../artifacts-schema/optimize/status.ts';
import { takeTurn } from '../engineer/tool-loop.ts';
import { layOutWorkspace, runEngineerCommand } from '../engineer/workspace.ts';
import { runRolloutCommand } from '../rollouts/external.ts';
import { obtain, repeated } from '../rollouts/passes.ts';
import { tasksOf } from '../splits/task-set.ts';
import { contest, hear } from './contest.ts';
import { analyzeTask, clusterCategory, diagnose } from './diagnosis.ts';
import type { OpenCampaign } from './open-campaign.ts';
import { measureTest } from './sealed-test.ts';

const atOnce = 4;

export const chores: Record<Chore, (campaign: OpenCampaign, item: number) => Promise<void>> = {
  analyze: analyzeTask,
  cluster: clusterCategory,
  engineer: (campaign) =>
    (campaign.settings.engineer.backend === 'api' ? takeTurn : runEngineerCommand)(campaign),
  validate: hear,
  rollOut: runRolloutCommand,
};

async function measureBaseline(campaign: OpenCampaign): Promise<Move | void> {
  const { state, tasks, settings } = campaign;
  const both = tasksOf([...tasks.search, ...tasks.validation]);
  const passes = repeated(`base${roundOf(state)}`, state.harness, both, settings.repeats);
  return (await obtain(campaign, passes)) ?? campaign.change({ baseline: passes.map(({ id }) => id) });
}

async function engineer(campaign: OpenCampaign): Promise<Move> {
  if (campaign.settings.engineer.backend !== 'brief') return { kind: 'engineer', items: [0] };
  await layOutWorkspace(campaign);
  return { kind: 'rest' };
}

/** Either says what is due, or brings the campaign one step on. */
async function advance(campaign: OpenCampaign): Promise<Move | void> {
  const { state, settings } = campaign;
  const { stopped, test, attempt, ledger } = state;
  if (stopped) return test && !test.report ? measureTest(campaign) : { kind: 'rest' };
  if (attempt) return attempt.candidate ? contest(campaign) : engineer(campaign);
  if (roundOf(state) > settings.rounds) return campaign.change({ stopped: 'round_budget' });
  if (attemptsUsedIn(state) >= settings.attempts) return campaign.change({ stopped: 'patience' });
  if (!state.baseline) return measureBaseline(campaign);
  if (!state.diagnosis) return diagnose(campaign);
  return campaign.change({
    attempt: { number: ledger.length + 1, round: roundOf(state), base: state.harness, repairs: [] },
  });
}

export async function nextMove(campaign: OpenCampaign): Promise<Move> {
  // The last move has succeeded, so whatever troubled it has passed.
  if (campaign.state.trouble) await campaign.change({ trouble: undefined });
  for (;;) {
    const move = await advance(campaign);
    if (move) return 'items' in move ? { ...move, items: move.items.slice(0, atOnce) } : move;
  }
}
