import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import pMap from 'p-map';
import { parseArtifact } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { SealedTest, type SplitSummary, Suite } from '../../../artifacts-schema/optimize/splits.ts';
import type { Task } from '../../../artifacts-schema/task.ts';
import { hashOf } from '../../store/blobs.ts';
import { loadTask } from '../../tasks/load.ts';
import { parsedAs, readNamedJson } from '../user-files.ts';

export const sealedFile = 'test.sealed.json';

// A task is known as `domain/id`.
export const domainOf = (task: string): string => task.slice(0, task.indexOf('/'));
export const idOf = (task: string): string => task.slice(task.indexOf('/') + 1);

export const suiteOf = (tasks: string[]): Suite =>
  Object.fromEntries(
    [...Map.groupBy(tasks.toSorted(), domainOf)].map(([domain, own]) => [domain, own.map(idOf)]),
  );

export const summaryOf = (tasks: string[]): SplitSummary => ({
  count: tasks.length,
  domains: Object.fromEntries(Object.entries(suiteOf(tasks)).map(([domain, ids]) => [domain, ids.length])),
});

export const commitmentOf = (tasks: string[]): string =>
  hashOf(Buffer.from(JSON.stringify(tasks.map(idOf).toSorted())));

function tasksIn(document: unknown, path: string): string[] {
  const suite = parsedAs(Suite, document, path, 'a suite, such as {"domain": ["task-id"]}');
  const tasks = Object.entries(suite).flatMap(([domain, ids]) => ids.map((id) => `${domain}/${id}`));
  const twice = tasks.toSorted().find((task, index, sorted) => task === sorted[index + 1]);
  if (twice) throw new UsageError(`${path} lists ${twice} twice. Remove one.`);
  if (tasks.length === 0) throw new UsageError(`${path} lists no task.`);
  return tasks.toSorted();
}

export const readSuite = async (path: string): Promise<string[]> => tasksIn(await readNamedJson(path), path);

export const seal = (tasks: string[]): SealedTest => ({
  format: 'reprise.sealed-test',
  version: 1,
  ...summaryOf(tasks),
  commitment: commitmentOf(tasks),
  packed: gzipSync(JSON.stringify(suiteOf(tasks))).toString('base64'),
});

/** A folder of splits that was made elsewhere has a plain `test.json`. */
export async function readTest(splits: string): Promise<string[]> {
  const [path, plain] = [join(splits, sealedFile), join(splits, 'test.json')];
  if (!existsSync(path) && existsSync(plain)) return readSuite(plain);
  const { packed, commitment } = parseArtifact(SealedTest, await readNamedJson(path), path);
  try {
    const text = gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: 2 ** 26 }).toString();
    const tasks = tasksIn(JSON.parse(text), path);
    if (commitmentOf(tasks) === commitment) return tasks;
  } catch {
    // What is wrong with it could name a task.
  }
  throw new UsageError(`${path} does not match its commitment. Make the splits again, with the same seed.`);
}

/** A task with no file is left out, since a runner elsewhere may be the only one that has it. */
export async function readTaskFiles(examples: string, tasks: string[]): Promise<Map<string, Task>> {
  if (!existsSync(examples))
    throw new UsageError(`There is no folder ${examples}. Name the one that holds <domain>/<id>.json.`);
  const fileOf = (task: string) => join(examples, `${task}.json`);
  const present = tasks.filter((task) => existsSync(fileOf(task)));
  return new Map(
    await pMap(present, async (task) => [task, await loadTask(fileOf(task))] as const, { concurrency: 16 }),
  );
}

/** The Arena numbers a task's variants after one UUID. */
export const familyOf = (task: string, file?: Task): string =>
  file?.variant?.family ?? /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/.exec(task)?.[0] ?? task;
