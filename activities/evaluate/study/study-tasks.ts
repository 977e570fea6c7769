import { join } from 'node:path';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { StudyFile, TaskEntry } from '../../../artifacts-schema/study/spec.ts';
import type { Task } from '../../../artifacts-schema/task.ts';
import type { Values } from '../../../artifacts-schema/template.ts';
import { loadTasks } from '../../tasks/load.ts';
import { isFile, isFolder, pathFrom, type SpecFile } from '../spec-file.ts';

export type StudyTask = {
  id: string;
  family?: string;
  app?: string;
  instruction?: string;
  parameters: Values;
  source?: Task;
  /** Its entry, and the place of that in the file. */
  entry: TaskEntry;
  index: number;
};

/** Where Trace2Task keeps `studies`, `examples` and `reset_specs`, which still work when copied out together. */
const theirFolder = 'integrations/windows_agent_arena/';

export const baseOf = ({ folder, content }: SpecFile<StudyFile>): string =>
  pathFrom(folder, content.path_base ?? '.');

export async function resetFileOf(file: SpecFile<StudyFile>, given: string): Promise<string> {
  const path = pathFrom(baseOf(file), given);
  return given.startsWith(theirFolder) && !(await isFile(path))
    ? join(file.folder, '..', given.slice(theirFolder.length))
    : path;
}

function studyTask(entry: TaskEntry, index: number, source?: Task, id = entry.id): StudyTask {
  return {
    ...{ id, source, entry, index, family: entry.family_id ?? source?.variant?.family },
    ...{ app: entry.app ?? source?.applications[0], instruction: entry.instruction ?? source?.instruction },
    parameters: { ...source?.parameters, ...entry.values },
  };
}

async function tasksAt(path: string, entry: TaskEntry, index: number): Promise<StudyTask[]> {
  const { tasks } = await loadTasks(path);
  if (!(await isFolder(path))) return [studyTask(entry, index, tasks[0])];
  const evaluated = tasks.filter(({ variant }) => variant?.role !== 'demonstration');
  if (evaluated.length === 0) throw new UsageError(`${path} holds only demonstration variants`);
  return evaluated.map((task) => studyTask(entry, index, task, task.id));
}

/** By its id, or else by its family and the variant that its own id ends with. The other's reset file is not for it. */
function lookUp(entry: TaskEntry, index: number, catalogue: Task[]): StudyTask {
  const named = catalogue.find(({ id }) => id === (entry.waa_task_id ?? entry.id));
  const isAlike = ({ variant }: Task) =>
    variant &&
    variant.family === entry.family_id &&
    entry.id.toLowerCase().endsWith(`-${variant.name.toLowerCase()}`);
  const alike = named ? undefined : catalogue.find(isAlike);
  return studyTask(alike ? { ...entry, reset_spec: undefined } : entry, index, named ?? alike);
}

async function catalogueFor(file: SpecFile<StudyFile>, given?: string): Promise<Task[]> {
  const beside = join(file.folder, '../examples');
  const isWanted = file.content.tasks.some(({ task, waa_task_id }) => !task && waa_task_id);
  const folder = given ?? (isWanted && (await isFolder(beside)) ? beside : undefined);
  return folder === undefined ? [] : (await loadTasks(folder)).tasks;
}

/** `catalogue` is the folder in which tasks with no path are looked for. */
export async function readStudyTasks(file: SpecFile<StudyFile>, catalogue?: string): Promise<StudyTask[]> {
  const known = await catalogueFor(file, catalogue);
  const found = new Map<string, StudyTask>();
  for (const [index, entry] of file.content.tasks.entries()) {
    const { task: path } = entry;
    const tasks = path
      ? await file.at(['tasks', index, 'task'], () => tasksAt(pathFrom(baseOf(file), path), entry, index))
      : [lookUp(entry, index, known)];
    for (const task of tasks) {
      if (found.has(task.id)) file.refuse(['tasks', index], `the task "${task.id}" is given twice`);
      found.set(task.id, task);
    }
  }
  return [...found.values()];
}
