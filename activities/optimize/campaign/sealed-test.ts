import { UsageError } from '../../../artifacts-schema/errors.ts';
import {
  type Campaign,
  type Comparison,
  FinalReport,
  type Move,
} from '../../../artifacts-schema/optimize/campaign.ts';
import type { Measure } from '../../../artifacts-schema/optimize/gate.ts';
import type { Pass, Rollout } from '../../../artifacts-schema/optimize/rollout.ts';
import type { TaskCard } from '../../../artifacts-schema/optimize/splits.ts';
import { pairedDifference } from '../../evaluate/statistics.ts';
import { putArtifact } from '../../store/store.ts';
import { obtain, repeated } from '../rollouts/passes.ts';
import { runsByTask } from '../rollouts/results.ts';
import { domainOf } from '../splits/suites.ts';
import { tasksOf } from '../splits/task-set.ts';
import type { OpenCampaign } from './open-campaign.ts';

type Runs = Record<'baseline' | 'final', Map<string, Rollout[]>>;

const longestReason = 2000;

export function testOpened({ name, stopped, test }: Campaign, reason: string): Partial<Campaign> {
  if (reason.trim() === '' || reason.length > longestReason)
    throw new UsageError(`Say with --reason, in up to ${longestReason} characters, why Test is opened.`);
  if (test) throw new UsageError(`Test opens once, and was opened at ${test.openedAt}: ${test.reason}`);
  if (!stopped)
    throw new UsageError(
      `Test is sealed until ${name} stops. Let it run, or end it with "reprise optimize stop ${name}".`,
    );
  return { test: { reason: reason.trim(), openedAt: new Date().toISOString() } };
}

function compare(runs: Runs, cards: TaskCard[], read = ({ score }: Measure) => score): Comparison {
  const [baseline = [], final = []] = [runs.baseline, runs.final].map((side) =>
    cards.flatMap(({ task, family }) =>
      (side.get(task) ?? []).map(({ measure }) => ({ cluster: family, value: read(measure) })),
    ),
  );
  const nothing = cards.map(({ family }) => ({ cluster: family, value: 0 }));
  function levelOf(side: typeof baseline): Comparison['final'] {
    const { interval, ...level } = pairedDifference(side, nothing);
    return { ...level, interval: interval && [Math.max(0, interval[0]), Math.min(1, interval[1])] };
  }
  return { baseline: levelOf(baseline), final: levelOf(final), delta: pairedDifference(final, baseline) };
}

export async function measureTest(campaign: OpenCampaign): Promise<Move | void> {
  const {
    store,
    state,
    settings: { repeats },
    tasks: { test: cards },
  } = campaign;
  const { baselineHarness, harness: finalHarness } = state;
  const baseline = repeated('test-baseline', baselineHarness, tasksOf(cards), repeats);
  const final =
    finalHarness === baselineHarness
      ? baseline
      : repeated('test-final', finalHarness, tasksOf(cards), repeats);
  const move = await obtain(campaign, [...new Set(baseline.flatMap((pass, index) => [pass, final[index]!]))]);
  if (move) return move;
  const runsIn = (passes: Pass[]) =>
    runsByTask(
      store,
      campaign.state,
      passes.map(({ id }) => id),
    );
  const runs = { baseline: await runsIn(baseline), final: await runsIn(final) };
  const scores = (side: keyof Runs, task: string) =>
    (runs[side].get(task) ?? []).map(({ measure }) => measure.score);
  const domains = [...Map.groupBy(cards, ({ task }) => domainOf(task))];
  const report = await putArtifact(store, FinalReport, {
    format: 'reprise.campaign-report',
    version: 1,
    ...{ baselineHarness, finalHarness, repeats, test: compare(runs, cards) },
    silentWrong: compare(runs, cards, ({ silentWrong }) => Number(silentWrong)),
    domains: Object.fromEntries(domains.map(([domain, own]) => [domain, compare(runs, own)])),
    tasks: cards.map(({ task }) => ({
      task,
      baseline: scores('baseline', task),
      final: scores('final', task),
    })),
  });
  return campaign.change(({ test }) => ({ test: test && { ...test, report } }));
}
