import { isAbsolute } from 'node:path';
import type { Drift, EpisodeSpec, FrozenFile, Program } from '../../../artifacts-schema/episode.ts';
import { lacksOf } from '../../tasks/support.ts';
import { freeze } from '../frozen-files.ts';
import type { Entries } from '../spec-entries.ts';
import { isFile, pathFrom } from '../spec-file.ts';
import type { Design, PlannedDrift } from './design.ts';
import { type Gaps, Lack } from './gaps.ts';
import { resetFileOf, type StudyTask } from './study-tasks.ts';

export type Setting = Pick<EpisodeSpec, 'resets' | 'check' | 'timeoutSeconds'>;

/** How the task is reset and scored, whatever the condition. Throws a `Lack` if it cannot be. */
export async function settingOf({ file }: Design, entries: Entries, task: StudyTask): Promise<Setting> {
  const { id, entry, index, source } = task;
  const { check, reset_spec: given } = { ...file.content, ...entry };
  if (!source && (entry.waa_task_id !== undefined || (!entry.instruction && !entry.values && !check)))
    throw new Lack(
      'task_missing',
      'It has no task file. Give its path as "task", or a folder to look in with --tasks.',
    );
  if (!source && !check)
    throw new Lack(
      'evaluator_missing',
      'Nothing would score every condition alike. Give it a task file or a check.',
    );
  const lacks = source ? lacksOf(source) : [];
  if (lacks.length > 0)
    throw new Lack(
      'task_unsupported',
      `It needs ${lacks.join('; ')}. Run it with its benchmark's own runner.`,
    );
  const reset_spec = given && (await resetFileOf(file, given));
  if (reset_spec && !(await isFile(reset_spec)))
    throw new Lack('reset_spec_missing', `There is no reset file ${reset_spec}.`);
  return entries.episode({ ...entry, reset_spec }, ['tasks', index], { id, task: source });
}

export function checkTask({ id, entry, source }: StudyTask, setting: Setting | undefined, gaps: Gaps): void {
  const where = { task: id };
  const { status = 'ready', demonstration_variant: shown, evaluation_variant: evaluated } = entry;
  if (status !== 'ready')
    gaps.add('task_not_ready', `Its status is "${status}". Make it "ready" once it is.`, where);
  if (source?.variant?.role === 'demonstration' || (shown !== undefined && shown === evaluated))
    gaps.add(
      'held_out_variant_missing',
      'It is the demonstration variant. Evaluate one that is held out.',
      where,
    );
  if (!source && setting?.resets.length === 0)
    gaps.add(
      'reset_missing',
      'Nothing resets it, so one episode can affect the next. Give it a reset.',
      where,
    );
  if (entry.human_cost_seconds)
    gaps.add(
      'human_cost_typed',
      'human_cost_seconds is not used: times are measured from recordings and reviews.',
      where,
    );
}

export function checkBreadth({ file, tasks, options }: Design, gaps: Gaps): void {
  if (options.only.length > 0) return;
  const distinct = (names: (string | undefined)[]) => new Set(names.filter(Boolean)).size;
  const has = {
    apps: distinct(tasks.map(({ app }) => app)),
    task_instances: tasks.length,
    parameterized_families: distinct(
      tasks.filter(({ entry }) => entry.parameterized !== false).map(({ family }) => family),
    ),
  };
  for (const [key, count] of Object.entries(has)) {
    const wanted = file.content.targets?.[key as keyof typeof has] ?? 0;
    if (count < wanted)
      gaps.add('targets_not_met', `targets.${key} is ${wanted}, and the study has ${count}.`);
  }
}

export async function driftOf(
  { file }: Design,
  entries: Entries,
  { id, index, environment = {}, screen, command }: PlannedDrift,
): Promise<Drift> {
  return {
    name: id,
    environment,
    screen,
    command: command && (await file.at(['drifts', index, 'command'], () => entries.program(command))),
  };
}

const scriptName = /\.(sh|py|[cm]?[jt]s|ps1|bat|cmd|rb|pl)$/i;

/** The scripts that an episode's programs name. Their other arguments may be files that the episode changes. */
export async function scriptsOf(
  { resets, check, drift, player }: EpisodeSpec,
  declared: string[] = [],
): Promise<FrozenFile[]> {
  const programs: (Program | undefined)[] = [
    ...resets.flatMap((reset) => (reset.type === 'command' ? [reset.run, reset.verify] : [])),
    ...[check, drift?.command, player.kind === 'command' ? player.run : undefined],
  ];
  const isScript = (word: string, place: number) =>
    scriptName.test(word) || (place === 0 && word.includes('/') && !isAbsolute(word));
  const named = programs.flatMap(
    (program) => program?.argv.filter(isScript).map((word) => pathFrom(program.cwd, word)) ?? [],
  );
  const found = await Promise.all(named.map(async (path) => ((await isFile(path)) ? [path] : [])));
  return Promise.all([...new Set([...found.flat(), ...declared])].map(freeze));
}
