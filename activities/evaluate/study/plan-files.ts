import type { StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import type { Store } from '../../store/store.ts';
import { markdownOf } from '../report/markdown.ts';
import { gapsSection } from '../report/sections.ts';
import { csvOf } from '../report/tidy.ts';
import { dollars } from '../report/wording.ts';
import type { FrozenStudy } from './freeze-study.ts';

export function readinessOf({
  name,
  episodes,
  tasks,
  conditions,
  ready,
  runnable,
  cost,
}: StudyManifest): string[] {
  const verdict = ready ? 'READY' : `NOT READY, and it ${runnable ? 'can run all the same' : 'cannot run'}`;
  const { estimateUsd, mostUsd, capUsd } = cost;
  const estimate =
    estimateUsd === null || mostUsd === null
      ? 'not known'
      : `about ${dollars(estimateUsd)}, and ${dollars(mostUsd)} at its limits`;
  return [
    `${name} is ${verdict}. Episodes: ${episodes}. Tasks: ${tasks.length}. Conditions: ${conditions.length}.`,
    `Model cost: ${mostUsd === 0 ? 'none' : estimate}. Cap: ${capUsd === null ? 'none' : dollars(capUsd)}.`,
  ];
}

function scheduleCsv({ manifest, scheduled }: FrozenStudy): string {
  const arms = new Map(
    manifest.tasks.flatMap(({ id, arms: own }) => own.map((arm) => [`${id} ${arm.condition}`, arm])),
  );
  const rows = scheduled.map(({ cell: { task, condition, drift }, repetition, block }, index) => {
    const { pack, revision, trace } = arms.get(`${task.id} ${condition}`) ?? {};
    return {
      episode: index + 1,
      block,
      task: task.id,
      family: task.family,
      condition,
      drift,
      repetition,
      pack,
      revision,
      trace,
    };
  });
  return csvOf(
    ['episode', 'block', 'task', 'family', 'condition', 'drift', 'repetition', 'pack', 'revision', 'trace'],
    rows,
  );
}

/** One row for each piece of work that a condition rests on. Its tasks share the time. */
function humanCostsCsv({ tasks }: StudyManifest): string {
  const uses = tasks.flatMap(({ arms }) =>
    arms.flatMap(({ condition, humanCosts }) => humanCosts.map((cost) => ({ condition, ...cost }))),
  );
  const shared = Map.groupBy(
    uses,
    ({ condition, activity, artifact }) => `${condition} ${activity} ${artifact}`,
  );
  const rows = Array.from(shared.values(), (own) => {
    const [cost, count] = [own[0]!, own.length];
    return {
      ...cost,
      tasks: count,
      seconds_per_task: cost.seconds === null ? null : (cost.seconds / count).toFixed(3),
    };
  });
  return csvOf(
    [
      'condition',
      'pack',
      'activity',
      'seconds',
      'overlaps',
      'tasks',
      'seconds_per_task',
      'method',
      'artifact',
    ],
    rows,
  );
}

export async function planFiles(
  store: Store,
  study: FrozenStudy,
): Promise<Record<string, string | Uint8Array>> {
  const { manifest } = study;
  const diffs = Object.entries(manifest.git).map(async ([name, checkout]) =>
    checkout?.dirty ? [[`${name}.diff`, await store.get(checkout.diffSha256)] as const] : [],
  );
  return {
    'study-manifest.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'episode-schedule.csv': scheduleCsv(study),
    'human-costs.csv': humanCostsCsv(manifest),
    'readiness.md': markdownOf(
      manifest.title,
      readinessOf(manifest),
      manifest.gaps.length > 0 ? [gapsSection(manifest.gaps)] : [],
    ),
    ...Object.fromEntries((await Promise.all(diffs)).flat()),
  };
}
