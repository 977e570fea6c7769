import type { PackChange } from '../../../artifacts-schema/pack-index.ts';
import type { GapCode } from '../../../artifacts-schema/study/manifest.ts';
import { Task } from '../../../artifacts-schema/task.ts';
import type { Values } from '../../../artifacts-schema/template.ts';
import { RunLog } from '../../run/run-log.ts';
import { getArtifact } from '../../store/store.ts';
import { scheduled } from '../episodes.ts';
import type { Evaluations } from '../evaluations.ts';
import type { Demonstration } from './demonstration.ts';
import type { StudyTask } from './study-tasks.ts';

export type Finding = [code: GapCode, message: string];

/** What a demonstration or a run was of. */
type Occasion = { values: Values; task?: Pick<Task, 'hash' | 'id' | 'variant'> };

/** A task that was set up by hand leaves no trace but its values. */
function isOccasionOf({ values, task }: Occasion, { source, parameters }: StudyTask): boolean {
  if (task && source) return task.hash === source.hash;
  const shared = Object.keys(values).filter((name) => Object.hasOwn(parameters, name));
  return shared.length > 0 && shared.every((name) => values[name] === parameters[name]);
}

export const isDemonstrationOf = ({ parameters, task }: Demonstration, evaluated: StudyTask): boolean =>
  isOccasionOf({ values: parameters, task }, evaluated);

async function occasionOf(evaluations: Evaluations, runId: string): Promise<Occasion | undefined> {
  const [, id = '', number] = /^(.+)-e(\d+)-r\d+$/.exec(runId) ?? [];
  const evaluation = await evaluations.find(id);
  const { spec } = (evaluation && scheduled(evaluation.plan, Number(number))) ?? {};
  if (spec)
    return {
      values: spec.parameters,
      task: spec.task ? await getArtifact(evaluations.store, Task, spec.task) : undefined,
    };
  const log = await RunLog.open(evaluations.store, runId);
  return log && { values: log.request.values };
}

/** Feedback, or a learned recovery, leaks if its run was of a held-out variant or of a task that is evaluated here. */
export async function leakageIn(
  evaluations: Evaluations,
  name: string,
  { kind, run }: PackChange,
  tasks: StudyTask[],
): Promise<Finding | undefined> {
  const lesson = kind === 'feedback' ? 'feedback on' : 'a recovery learned in';
  const occasion = run === undefined ? undefined : await occasionOf(evaluations, run);
  if (!occasion)
    return [
      'provenance_unknown',
      `"${name}" has ${lesson} a run that is no longer stored, so leakage cannot be ruled out.`,
    ];
  const seen =
    occasion.task?.variant?.role === 'held-out'
      ? occasion.task
      : tasks.find((task) => isOccasionOf(occasion, task));
  return (
    seen && [
      'leakage',
      `"${name}" has ${lesson} ${run}, which was of the held-out ${seen.id}. Use runs of the demonstration variant only.`,
    ]
  );
}
