import { UsageError } from '../../../artifacts-schema/errors.ts';
import { mostEpisodes } from '../../../artifacts-schema/evaluation.ts';
import type { StudyFile, StudyOptions } from '../../../artifacts-schema/study/spec.ts';
import type { SpecFile } from '../spec-file.ts';
import { appliesTo, conditionOf, type PlannedCondition } from './conditions.ts';
import { readStudyTasks, type StudyTask } from './study-tasks.ts';

export type PlannedDrift = NonNullable<StudyFile['drifts']>[number] & { index: number };

/** What is to be compared on what. It says nothing of whether that can be run. */
export type Design = {
  file: SpecFile<StudyFile>;
  options: StudyOptions;
  tasks: StudyTask[];
  /** With those that --only left out, which are held out all the same. */
  allTasks: StudyTask[];
  conditions: PlannedCondition[];
  drifts: PlannedDrift[];
  repetitions: number;
  baseline: string;
};

export const conditionsFor = (
  { conditions }: Pick<Design, 'conditions'>,
  { entry }: StudyTask,
): PlannedCondition[] => conditions.filter((condition) => appliesTo(condition, entry.tags));

function narrowed<T>(
  all: T[],
  namesOf: (item: T) => (string | undefined)[],
  only: string[],
  used: Set<string>,
): T[] {
  const named = (item: T) => only.filter((name) => namesOf(item).includes(name));
  for (const name of all.flatMap(named)) used.add(name);
  const kept = all.filter((item) => named(item).length > 0);
  return kept.length > 0 ? kept : all;
}

function refuseUnknownPacks(
  { packs }: StudyOptions,
  tasks: StudyTask[],
  conditions: PlannedCondition[],
): void {
  const isFamily = (name?: string) => tasks.some(({ id, family }) => name === family || name === id);
  const isRole = (name?: string) => conditions.some(({ role }) => name === role);
  for (const key of Object.keys(packs)) {
    const [first, role] = key.split(':');
    if (role === undefined ? isFamily(first) || isRole(first) : isFamily(first) && isRole(role)) continue;
    throw new UsageError(
      `--pack names "${key}". Give a task or family of the study, a role, or FAMILY:ROLE.`,
    );
  }
}

export async function designStudy(file: SpecFile<StudyFile>, options: StudyOptions): Promise<Design> {
  const { content } = file;
  const [allTasks, allConditions] = [
    await readStudyTasks(file, options.tasks),
    content.conditions.map(conditionOf),
  ];
  if (content.baseline !== undefined && !allConditions.some(({ id }) => id === content.baseline))
    file.refuse(['baseline'], `there is no condition "${content.baseline}"`);
  for (const condition of allConditions)
    if (!allTasks.some(({ entry }) => appliesTo(condition, entry.tags)))
      file.refuse(['conditions', condition.index, 'include_task_tags'], 'no task has one of these tags');
  refuseUnknownPacks(options, allTasks, allConditions);

  const used = new Set<string>();
  const chosen = narrowed(allTasks, ({ id, family, entry }) => [id, family, entry.id], options.only, used);
  const conditions = narrowed(allConditions, ({ id }) => [id], options.only, used).filter((condition) =>
    chosen.some(({ entry }) => appliesTo(condition, entry.tags)),
  );
  const drifts = narrowed(
    (content.drifts ?? []).map((drift, index) => ({ ...drift, index })),
    ({ id }) => [id],
    options.only,
    used,
  );
  const unknown = options.only.find((name) => !used.has(name));
  if (unknown !== undefined)
    throw new UsageError(
      `--only names "${unknown}", which is no task, family, condition or drift of the study.`,
    );
  const baseline =
    conditions.find(({ id }) => id === content.baseline) ??
    conditions.find(({ mode }) => mode === 'baseline') ??
    conditions[0];
  if (!baseline) throw new UsageError('None of the conditions that --only names applies to its tasks.');

  const tasks = chosen.filter((task) => conditionsFor({ conditions }, task).length > 0);
  const repetitions = options.repetitions ?? content.repetitions;
  const arms = tasks.reduce((total, task) => total + conditionsFor({ conditions }, task).length, 0);
  const episodes = arms * (drifts.length || 1) * repetitions;
  if (episodes > mostEpisodes)
    file.refuse(['repetitions'], `this makes ${episodes} episodes, and a study can have ${mostEpisodes}`);
  return { file, options, tasks, allTasks, conditions, drifts, repetitions, baseline: baseline.id };
}
