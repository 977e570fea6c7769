import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import type { AgentSetup } from '../../../artifacts-schema/agent.ts';
import type { EpisodeSpec, Player } from '../../../artifacts-schema/episode.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { type EvaluationPlan, mostEpisodes } from '../../../artifacts-schema/evaluation.ts';
import type { Case, SuiteFile, SuiteOptions } from '../../../artifacts-schema/suite.ts';
import type { Task } from '../../../artifacts-schema/task.ts';
import type { Path } from '../../library/located-yaml.ts';
import type { Revision } from '../../library/revisions.ts';
import type { Store } from '../../store/store.ts';
import { loadTasks } from '../../tasks/load.ts';
import { requireSupported } from '../../tasks/support.ts';
import { packPlayer } from '../players.ts';
import { Entries } from '../spec-entries.ts';
import { isFile, isFolder, pathFrom, type SpecFile } from '../spec-file.ts';
import { specOfTask } from '../specs.ts';

/** What only the worker can supply. */
export type Casting = {
  store: Store;
  /** Present if the command names a model. */
  agent?: AgentSetup;
  readPack: (name: string) => Promise<Revision>;
  solo: (instruction: string) => Promise<Player>;
};

type Named = { pack?: string; tasks: (Task | undefined)[] };

/** An exported pack says its name. One of Trace2Task's is known by its folder. */
export async function packNamedBy(folder: string, given: string): Promise<string> {
  if (!/[\\/]|\.ya?ml$/i.test(given)) return given;
  const path = pathFrom(folder, given);
  const file = (await isFolder(path)) ? join(path, 'pack.yaml') : path;
  const stated = await readFile(file, 'utf8')
    .then(parse)
    .catch(() => undefined);
  const exported = z.object({ format: z.literal('reprise.pack'), name: z.string() }).safeParse(stated);
  return exported.data?.name ?? basename(/\.ya?ml$/i.test(file) ? dirname(file) : file);
}

async function namedBy(folder: string, { task, pack }: Case): Promise<Named> {
  if (task === undefined) return { pack, tasks: [undefined] };
  const path = pathFrom(folder, task);
  const holdsTasks =
    /\.json$/i.test(task) || ((await isFolder(path)) && !(await isFile(join(path, 'pack.yaml'))));
  if (!holdsTasks) return { pack: pack ?? (await packNamedBy(folder, task)), tasks: [undefined] };
  const { tasks } = await loadTasks(path);
  tasks.forEach(requireSupported);
  return { pack, tasks };
}

class SuiteReader {
  readonly #file: SpecFile<SuiteFile>;
  readonly #casting: Casting;
  readonly #entries: Entries;

  constructor(file: SpecFile<SuiteFile>, casting: Casting) {
    [this.#file, this.#casting, this.#entries] = [file, casting, new Entries(file, casting.store)];
  }

  async specsOf(entry: Case, at: Path, substitute?: string): Promise<EpisodeSpec[]> {
    const { pack, tasks } = await this.#file.at([...at, 'task'], () => namedBy(this.#file.folder, entry));
    const specs: EpisodeSpec[] = [];
    for (const task of tasks) {
      const id = task && tasks.length > 1 ? `${entry.id}/${task.id}` : entry.id;
      const parts = await this.#entries.episode(entry, at, { id: entry.id, task });
      const player = await this.#playerOf(entry, at, substitute ?? pack, task, parts.timeoutSeconds);
      const base = task && (await specOfTask(this.#casting.store, task, '', player));
      const condition =
        player.kind === 'command'
          ? 'external'
          : !player.agent
            ? 'model-free'
            : player.agent.solo
              ? 'model'
              : 'hybrid';
      const parameters = { ...task?.parameters, ...entry.values };
      const instruction = entry.instruction ?? task?.instruction;
      specs.push({ ...base, ...parts, case: id, condition, instruction, parameters, player, frozen: [] });
    }
    return specs;
  }

  async #playerOf(
    entry: Case,
    at: Path,
    named: string | undefined,
    task: Task | undefined,
    seconds: number,
  ): Promise<Player> {
    const [file, { agent, readPack, solo }] = [this.#file, this.#casting];
    if (entry.agent && entry.pack) file.refuse([...at, 'agent'], 'a case has a pack or an agent, not both');
    const external = entry.agent ?? (named === undefined ? file.content.agent : undefined);
    if (external)
      return file.at(entry.agent ? [...at, 'agent'] : ['agent'], () =>
        this.#entries.agent(external, seconds),
      );
    if (named === undefined && task && agent)
      return file.at(at, () => solo(entry.instruction ?? task.instruction));
    const name =
      named ?? task?.variant?.family ?? file.refuse(at, 'it needs a pack, an agent, or a task and --model');
    const found = await file.at([...at, entry.pack ? 'pack' : 'task'], () => readPack(name));
    return file.at([...at, 'values'], () =>
      packPlayer(found, { ofTask: task?.parameters, given: entry.values }, agent),
    );
  }
}

/** Every case is run once before any is repeated, so a suite that is stopped early has still tried them all. */
export async function readSuite(
  file: SpecFile<SuiteFile>,
  options: Pick<SuiteOptions, 'packs' | 'repetitions'>,
  casting: Casting,
): Promise<Pick<EvaluationPlan, 'specs' | 'schedule'>> {
  const { cases, repetitions: usual = 1 } = file.content;
  const packs = new Map(Object.entries(options.packs));
  const unknown = packs.keys().find((id) => !cases.some((entry) => entry.id === id));
  if (unknown !== undefined)
    throw new UsageError(`--pack names "${unknown}", and the suite has no such case.`);
  const reader = new SuiteReader(file, casting);
  const [specs, schedule]: [EpisodeSpec[], EvaluationPlan['schedule']] = [[], []];
  for (const [index, entry] of cases.entries()) {
    const times = options.repetitions ?? entry.repetitions ?? usual;
    for (const spec of await reader.specsOf(entry, ['cases', index], packs.get(entry.id))) {
      if (schedule.length + times > mostEpisodes)
        file.refuse(['cases', index], `a suite can have ${mostEpisodes} episodes`);
      for (let repetition = 1; repetition <= times; repetition++)
        schedule.push({ spec: specs.length, repetition });
      specs.push(spec);
    }
  }
  return { specs, schedule: schedule.toSorted((a, b) => a.repetition - b.repetition) };
}
