import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { isUnder, pathStyleOf } from '../../artifacts-schema/declared-paths.ts';
import {
  type EpisodeSpec,
  type FrozenFile,
  type Player,
  type Program,
  type Reset,
  workMark,
} from '../../artifacts-schema/episode.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import {
  type AgentEntry,
  type EpisodeKeys,
  type ProgramEntry,
  type ResetEntry,
  ResetFile,
} from '../../artifacts-schema/spec-parts.ts';
import type { Task } from '../../artifacts-schema/task.ts';
import type { Path } from '../library/located-yaml.ts';
import type { Store } from '../store/store.ts';
import { isFile, isFolder, pathFrom, SpecFile } from './spec-file.ts';
import { usualTimeoutSeconds } from './specs.ts';

type FilesEntry = Extract<ResetEntry, { type: 'files' }>;
export type Subject = { id: string; task?: Task };

const commandSeconds = 60;
const mostRestoredBytes = 32 * 2 ** 20;
/** The user's folder in Windows Agent Arena's VM, where Trace2Task's reset files need no root, and in OSWorld's. */
const usualRoots = { windows: String.raw`C:\Users\Docker`, task: '/home/user' };

/** Turns what a suite or study file says about episodes into parts of their specs. Paths go from `folder`. */
export class Entries {
  /** The reset files and restored files that have been read. */
  readonly read = new Map<string, FrozenFile>();
  readonly #file: SpecFile<EpisodeKeys>;
  readonly #store: Store;
  readonly #folder: string;
  readonly #resetFiles = new Map<string, SpecFile<z.infer<typeof ResetFile>>>();

  constructor(file: SpecFile<EpisodeKeys>, store: Store, folder = file.folder) {
    [this.#file, this.#store, this.#folder] = [file, store, folder];
  }

  async program(
    { argv, cwd = '.', timeout_seconds }: ProgramEntry,
    usualSeconds = commandSeconds,
  ): Promise<Program> {
    const folder = pathFrom(this.#folder, cwd);
    if (!(await isFolder(folder))) throw new UsageError(`its cwd ${folder} is not a folder`);
    return { argv, cwd: folder, timeoutSeconds: timeout_seconds ?? usualSeconds };
  }

  async agent(entry: AgentEntry, timeoutSeconds: number): Promise<Extract<Player, { kind: 'command' }>> {
    return { kind: 'command', run: await this.program(entry, timeoutSeconds), secrets: entry.secrets ?? [] };
  }

  /** `at` is where `own` is in the file. What it does not say, the file's top level may. */
  async episode(
    own: EpisodeKeys,
    at: Path,
    subject: Subject,
  ): Promise<Pick<EpisodeSpec, 'resets' | 'check' | 'timeoutSeconds'>> {
    const file = this.#file;
    const { reset, reset_spec: spec, check, timeout_seconds } = { ...file.content, ...own };
    const placeOf = (key: keyof EpisodeKeys) => (own[key] === undefined ? [key] : [...at, key]);
    const resets: Reset[] = [];
    for (const [index, entry] of [reset ?? []].flat().entries()) {
      const place = [...placeOf('reset'), ...(Array.isArray(reset) ? [index] : [])];
      if (entry.type !== 'none') resets.push(await file.at(place, () => this.#reset(entry, subject)));
    }
    if (spec)
      resets.push(await file.at(placeOf('reset_spec'), () => this.#files({ type: 'files', spec }, subject)));
    if (resets.findLastIndex(({ type }) => type === 'sandbox') > 0)
      file.refuse(placeOf('reset'), 'a fresh sandbox would undo the resets before it, so put it first');
    if (subject.task && own.check) file.refuse(placeOf('check'), 'a task is scored by its own evaluator');
    return {
      resets,
      check: check && !subject.task ? await file.at(placeOf('check'), () => this.program(check)) : undefined,
      timeoutSeconds: timeout_seconds ?? usualTimeoutSeconds,
    };
  }

  async #reset(entry: Exclude<ResetEntry, { type: 'none' }>, subject: Subject): Promise<Reset> {
    if (entry.type === 'sandbox') return entry;
    if (entry.type === 'files') return this.#files(entry, subject);
    const run = await this.program(entry);
    return { type: 'command', run, verify: entry.verify && { ...run, argv: entry.verify } };
  }

  /** A path in a reset file is refused at its own line there. */
  async #files(entry: FilesEntry, subject: Subject): Promise<Reset> {
    if (entry.spec === undefined) return this.#declared(entry, subject, this.#folder);
    const path = pathFrom(this.#folder, entry.spec);
    const file = this.#resetFiles.get(path) ?? (await SpecFile.read(path, ResetFile));
    this.#resetFiles.set(path, file);
    this.read.set(path, file.frozen);
    const { tasks, root } = file.content;
    const id = entry.task ?? subject.task?.id ?? subject.id;
    if (!Object.hasOwn(tasks, id)) throw new UsageError(`${path} declares nothing for "${id}"`);
    const folder = entry.root === undefined ? file.folder : this.#folder;
    return file.at(['tasks', id], () => this.#declared({ root, ...entry, ...tasks[id] }, subject, folder));
  }

  async #declared(entry: FilesEntry, { task }: Subject, folder: string): Promise<Reset> {
    const { must_not_exist: absent = [], must_exist_after_setup: present = [], restore = {} } = entry;
    const all = [...absent, ...present, ...Object.keys(restore)];
    if (all.length === 0) throw new UsageError('it declares no file');
    if (task && entry.restore)
      throw new UsageError("a task's files come from its own set-up, so leave out restore");
    const root = rootOf(entry.root, all, folder, task);
    const place = (path: string) => placeUnder(root, path);
    const copies = Object.entries(restore).map(async ([path, source]) => ({
      path: place(path),
      content: await this.#keep(pathFrom(this.#folder, source)),
    }));
    const copied = await Promise.all(copies);
    return { type: 'files', root, absent: absent.map(place), present: present.map(place), restore: copied };
  }

  async #keep(path: string): Promise<string> {
    if (!(await isFile(path))) throw new UsageError(`there is no file ${path} to restore from`);
    if ((await stat(path)).size > mostRestoredBytes)
      throw new UsageError(`${path} is over the limit of 32 MiB`);
    const sha256 = await this.#store.put(await readFile(path));
    this.read.set(path, { path, sha256 });
    return sha256;
  }
}

const isWindows = (path: string) => pathStyleOf(path).sep === '\\';

function rootOf(given: string | undefined, paths: string[], folder: string, task?: Task): string {
  const root = given ?? (paths.every(isWindows) ? usualRoots.windows : task && usualRoots.task);
  if (root === undefined)
    throw new UsageError('it needs a root: the folder that every declared file is under');
  if (root === workMark) return root;
  if (root.includes(workMark))
    throw new UsageError(`make the root ${workMark}, and put the rest in each path`);
  const style = pathStyleOf(root);
  const whole = style.isAbsolute(root) ? style.resolve(root) : resolve(folder, root);
  if (pathStyleOf(whole).parse(whole).root === whole)
    throw new UsageError(`the root cannot be all of ${whole}`);
  return whole;
}

function placeUnder(root: string, path: string): string {
  // The work folder is known only later, so a stand-in for it shows where a path leads.
  const base = root === workMark ? `/${workMark}` : root;
  const place = pathStyleOf(base).resolve(base, path.startsWith(workMark) ? `/${path}` : path);
  if (!isUnder(base, place) || (isWindows(path) && !isWindows(base)))
    throw new UsageError(`${path} is not a file under the root ${root}`);
  return root === workMark ? place.slice(1) : place;
}
