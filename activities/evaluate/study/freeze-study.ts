import { basename } from 'node:path';
import type { EpisodeSpec } from '../../../artifacts-schema/episode.ts';
import type { EvaluationPlan } from '../../../artifacts-schema/evaluation.ts';
import type { Checkout, StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import { hashOf } from '../../store/blobs.ts';
import { isForWindows } from '../../tasks/set-up.ts';
import { type Cell, makeCells, type Workbench } from './cells.ts';
import { checkoutOf } from './checkout.ts';
import { costOfStudy } from './cost-estimate.ts';
import type { Gaps } from './gaps.ts';
import { type Scheduled, scheduleOf } from './schedule.ts';
import { checkBreadth } from './task-checks.ts';

export type Placed = { specs: EpisodeSpec[]; targets: string[]; kind: string };

/** What only the worker knows. */
export type Host = {
  place: (specs: EpisodeSpec[]) => Placed;
  reprise: Checkout;
  policy: StudyManifest['policy'];
};

export type FrozenStudy = {
  manifest: StudyManifest;
  scheduled: Scheduled<Cell>[];
  /** Only for a study with no blocker. */
  plan?: Pick<EvaluationPlan, 'specs' | 'schedule' | 'targets'>;
};

function checkTarget(cells: Cell[], { kind, targets: [target] }: Placed, gaps: Gaps): void {
  for (const { task, condition, spec } of cells) {
    if (task.source && kind !== 'arena' && isForWindows(task.source))
      gaps.add(
        'target_unfit',
        'It is a task for Windows. Use --target arena://HOST, or other tasks with --tasks.',
        { task: task.id },
      );
    if (spec?.player.kind === 'run' && spec.player.agent?.solo && kind !== 'arena' && kind !== 'sandbox')
      gaps.add(
        'target_unfit',
        `A model that plans every step may do anything, and ${target} is not a desktop to throw away. Use --target sandbox.`,
        { condition },
      );
  }
}

function filesOf({ design }: Workbench, specs: EpisodeSpec[]): StudyManifest['files'] {
  const ofTasks = design.tasks.flatMap(({ source }) =>
    source ? { path: source.file, sha256: source.hash } : [],
  );
  const all = [design.file.frozen, ...ofTasks, ...specs.flatMap(({ frozen }) => frozen)];
  return [...new Map(all.map((file) => [file.path, file])).values()];
}

export async function freezeStudy(bench: Workbench, { place, reprise, policy }: Host): Promise<FrozenStudy> {
  const { design, evaluations, gaps } = bench;
  const { file, options, repetitions, baseline } = design;
  const { study_id: name, title = name, seed, analysis_plan: analysisPlan, max_cost_usd } = file.content;
  const { blocks, tasks } = await makeCells(bench);
  const cells = blocks.flat();
  const placed = place(cells.flatMap(({ spec }) => spec ?? []));
  checkTarget(cells, placed, gaps);
  checkBreadth(design, gaps);

  const scheduled = scheduleOf(blocks, repetitions, seed);
  const places = new Map(cells.map((cell, index) => [cell, index]));
  const schedule = scheduled.map(({ cell, repetition }) => ({ spec: places.get(cell)!, repetition }));
  const cost = costOfStudy(
    scheduled.map(({ cell }) => cell.estimate),
    options.capUsd ?? max_cost_usd,
    gaps,
  );
  const git = {
    study: await checkoutOf(evaluations.store, file.folder, basename(file.frozen.path)),
    reprise,
  };
  if (git.study?.dirty || git.reprise?.dirty)
    gaps.add('git_dirty', 'There are uncommitted changes. They are kept beside the manifest.');

  const { specs, targets } = placed;
  const found = gaps.all;
  const runnable = found.every(({ severity }) => severity !== 'blocker');
  const manifest: StudyManifest = {
    format: 'reprise.study-manifest',
    version: 1,
    ...{ name, title, seed, repetitions, episodes: schedule.length, baseline, analysisPlan },
    ...{
      files: filesOf(bench, specs),
      git,
      policy,
      targets,
      drifts: design.drifts.map(({ id }) => id),
      tasks,
    },
    conditions: design.conditions.map(
      ({ role: _role, entry: _entry, index: _index, ...condition }) => condition,
    ),
    scheduleSha256: hashOf(Buffer.from(JSON.stringify([specs, schedule]))),
    ...{ cost, gaps: found, runnable, ready: found.every(({ severity }) => severity === 'note') },
  };
  return { manifest, scheduled, plan: runnable ? { specs, schedule, targets } : undefined };
}
