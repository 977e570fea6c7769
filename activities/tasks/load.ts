import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import pMap from 'p-map';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { type Check, type Task, TaskFile, type Variant } from '../../artifacts-schema/task.ts';
import { markedEncoding } from '../../targets/perception/documents/text.ts';
import { hashOf } from '../store/blobs.ts';
import { faultsOf } from './faults.ts';

const maxFileBytes = 4 * 2 ** 20;
const maxFiles = 20_000;
const faultsShown = 10;

const refusal = (file: string, cause: string) =>
  new UsageError(`${file} is not a valid task: ${cause}. Correct it and try again.`);

async function readJson(file: string): Promise<{ bytes: Buffer; document: unknown }> {
  try {
    const found = await stat(file);
    if (!found.isFile()) throw new Error('it is not a file');
    if (found.size > maxFileBytes) throw new Error('it is larger than the limit of 4 MiB');
    const bytes = await readFile(file);
    return { bytes, document: JSON.parse(textOf(bytes)) };
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
}

/** Windows tools write UTF-16, or UTF-8 with a mark, which the decoder drops. */
const textOf = (bytes: Buffer) =>
  new TextDecoder(markedEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);

function checksOf(file: string, { func, result, expected, options }: TaskFile['evaluator']): Check[] {
  if (func === 'infeasible') return [];
  const metrics = [func].flat();
  function each<T>(name: string, given: T | T[] | null | undefined): (T | undefined)[] {
    const list = Array.isArray(given) ? given : given ? [given] : [];
    if (list.length === 0 || list.length === metrics.length) return list;
    throw refusal(
      file,
      `evaluator.${name} has ${list.length} entries, and evaluator.func has ${metrics.length}`,
    );
  }
  const [results, expectations] = [each('result', result), each('expected', expected)];
  const settings = each('options', options && Object.keys(options).length > 0 ? options : null);
  return metrics.map((metric, index) => {
    const getter = results[index];
    if (!getter) throw refusal(file, `evaluator.result names no getter for ${metric}`);
    return {
      metric,
      result: getter,
      expected: expectations[index] ?? undefined,
      options: settings[index] ?? {},
    };
  });
}

function variantOf({ reprise, trace2task: theirs }: TaskFile): Variant | undefined {
  if (reprise?.variant || !theirs) return reprise?.variant;
  const recordable = theirs.variant_role === 'demonstration' && theirs.recordable !== false;
  return {
    family: theirs.family_id,
    name: theirs.variant_id,
    role: recordable ? 'demonstration' : 'held-out',
  };
}

function taskOf(file: string, { bytes, document }: { bytes: Buffer; document: unknown }): Task {
  const { data, error } = TaskFile.safeParse(document);
  if (!data) throw refusal(file, faultsOf(error).slice(0, faultsShown).join('; '));
  const { instruction, config, evaluator, reprise } = data;
  return {
    format: 'reprise.task',
    version: 1,
    id: basename(file).replace(/\.json$/i, ''),
    domain: basename(dirname(file)),
    file,
    hash: hashOf(bytes),
    instruction,
    applications: data.related_apps,
    variant: variantOf(data),
    parameters: reprise?.parameters ?? {},
    needs: reprise?.needs ?? {},
    config,
    postconfig: evaluator.postconfig,
    infeasible: evaluator.func === 'infeasible',
    conjunction: evaluator.conj,
    checks: checksOf(file, evaluator),
  };
}

/** Throws a `UsageError` that names the file and the cause. */
export const loadTask = async (file: string): Promise<Task> =>
  taskOf(resolve(file), await readJson(resolve(file)));

/** The benchmarks keep lists of task ids, and settings, beside their tasks. */
const meansToBeTask = (document: unknown) =>
  typeof document === 'object' &&
  document !== null &&
  ['instruction', 'evaluator', 'snapshot'].some((key) => key in document);

async function jsonFilesIn(folder: string, found: string[] = []): Promise<string[]> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) await jsonFilesIn(join(folder, entry.name), found);
    else if (/\.json$/i.test(entry.name)) found.push(join(folder, entry.name));
    if (found.length > maxFiles) throw new Error(`it holds more than the limit of ${maxFiles} JSON files`);
  }
  return found;
}

/** The tasks at any depth of a folder, or in one file, in the order of their paths. `skipped` are other JSON files. */
export async function loadTasks(path: string): Promise<{ tasks: Task[]; skipped: string[] }> {
  const root = resolve(path);
  const files = await stat(root)
    .then((found) => (found.isDirectory() ? jsonFilesIn(root) : undefined))
    .catch((error: unknown) => {
      throw new UsageError(
        `Cannot read tasks from ${root}: ${messageOf(error)}. Name a folder of task files.`,
      );
    });
  if (!files) return { tasks: [await loadTask(root)], skipped: [] };
  const [skipped, faults]: [string[], string[]] = [[], []];
  async function load(file: string): Promise<Task[]> {
    const json = await readJson(file);
    if (meansToBeTask(json.document)) return [taskOf(file, json)];
    skipped.push(file);
    return [];
  }
  const noting = (error: unknown) => (faults.push(messageOf(error)), []);
  const tasks = (
    await pMap(files.toSorted(), (file) => load(file).catch(noting), { concurrency: 16 })
  ).flat();
  if (faults.length > 0) throw new UsageError(faults.toSorted().slice(0, faultsShown).join('\n'));
  if (tasks.length === 0) throw new UsageError(`${root} holds no task. Name a folder of task files in JSON.`);
  return { tasks, skipped: skipped.toSorted() };
}
