import type { Drift, EpisodeSpec, FrozenFile } from '../../../artifacts-schema/episode.ts';
import type { StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import { Task } from '../../../artifacts-schema/task.ts';
import { putArtifact } from '../../store/store.ts';
import type { Evaluations } from '../evaluations.ts';
import { Entries } from '../spec-entries.ts';
import { isFile, pathFrom } from '../spec-file.ts';
import { armOf, cast, compareArms, type StudyModel } from './arms.ts';
import { needsPack, type PlannedCondition } from './conditions.ts';
import type { Estimate } from './cost-estimate.ts';
import { conditionsFor, type Design } from './design.ts';
import type { Gaps } from './gaps.ts';
import { Sources } from './sources.ts';
import { baseOf, type StudyTask } from './study-tasks.ts';
import { checkTask, driftOf, scriptsOf, type Setting, settingOf } from './task-checks.ts';

/** One task, in one drift, under one condition. It has no `spec` while a blocker touches it. */
export type Cell = {
  task: StudyTask;
  condition: string;
  drift?: string;
  spec?: EpisodeSpec;
  estimate?: Estimate;
};

export type Workbench = { design: Design; evaluations: Evaluations; gaps: Gaps; model?: StudyModel };

class CellMaker {
  readonly #bench: Workbench;
  readonly #sources: Sources;

  constructor(bench: Workbench) {
    [this.#bench, this.#sources] = [bench, new Sources(bench.design, bench.evaluations)];
  }

  async ofTask(task: StudyTask) {
    const { design, evaluations, gaps } = this.#bench;
    const { id, family, app, source } = task;
    // One for each task, so that an episode checks only its own files.
    const entries = new Entries(design.file, evaluations.store, baseOf(design.file));
    const setting = await gaps.noting({ task: id }, () => settingOf(design, entries, task));
    checkTask(task, setting, gaps);
    const parts = [];
    for (const condition of conditionsFor(design, task))
      parts.push(await this.#armOf(task, condition, entries, setting));
    compareArms(
      id,
      parts.map(({ arm, condition }) => ({ ...condition, ...arm })),
      gaps,
    );

    const drifts: (Drift | undefined)[] = await Promise.all(
      design.drifts.map((drift) => driftOf(design, entries, drift)),
    );
    const blocks: Cell[][] = [];
    for (const drift of drifts.length > 0 ? drifts : [undefined]) {
      const cells = parts.map(async ({ condition, spec, estimate }) => ({
        ...{ task, condition: condition.id, drift: drift?.name, estimate },
        spec: spec && {
          ...spec,
          drift,
          frozen: [...spec.frozen, ...(await scriptsOf({ ...spec, drift }, await this.#declared(condition)))],
        },
      }));
      blocks.push(await Promise.all(cells));
    }
    const arms = parts.map(({ arm }) => arm);
    return {
      blocks,
      entry: { id, family, app, source: source && { id: source.id, sha256: source.hash }, arms },
    };
  }

  async #armOf(task: StudyTask, condition: PlannedCondition, entries: Entries, setting?: Setting) {
    const { design, evaluations, gaps, model } = this.#bench;
    const where = { task: task.id, condition: condition.id };
    const source = needsPack(condition)
      ? await gaps.noting(where, () => this.#sources.of(task, condition))
      : undefined;
    for (const finding of source?.findings ?? []) gaps.add(...finding, where);
    const arm = armOf(condition, source);
    if (!setting || (needsPack(condition) && !source)) return { condition, arm };
    const role = { task, condition, source, timeoutSeconds: setting.timeoutSeconds };
    const found = await gaps.noting(where, () => cast({ design, entries, model }, role));
    if (!found) return { condition, arm };
    const { id, family, instruction, parameters, source: file } = task;
    const frozen: FrozenFile[] = [
      design.file.frozen,
      ...(file ? [{ path: file.file, sha256: file.hash }] : []),
      ...entries.read.values(),
    ];
    const spec: EpisodeSpec = {
      ...{
        case: id,
        condition: condition.id,
        family,
        instruction,
        parameters,
        ...setting,
        player: found.player,
        frozen,
      },
      task: file && (await putArtifact(evaluations.store, Task, file)),
    };
    return { condition, arm, spec, estimate: found.estimate };
  }

  async #declared({ entry, index }: PlannedCondition): Promise<string[]> {
    const { file } = this.#bench.design;
    const paths = (entry.agent?.files ?? []).map((path) => pathFrom(baseOf(file), path));
    for (const [place, path] of paths.entries())
      if (!(await isFile(path)))
        file.refuse(['conditions', index, 'agent', 'files', place], `there is no file ${path}`);
    return paths;
  }
}

/** A block holds the cells of one task in one drift. */
export async function makeCells(
  bench: Workbench,
): Promise<{ blocks: Cell[][]; tasks: StudyManifest['tasks'] }> {
  const maker = new CellMaker(bench);
  const made = [];
  for (const task of bench.design.tasks) made.push(await maker.ofTask(task));
  return { blocks: made.flatMap(({ blocks }) => blocks), tasks: made.map(({ entry }) => entry) };
}
