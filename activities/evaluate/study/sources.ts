import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { PackChange } from '../../../artifacts-schema/pack-index.ts';
import type { HumanCost } from '../../../artifacts-schema/study/manifest.ts';
import { isSolo } from '../../../artifacts-schema/study/spec.ts';
import type { Evaluations } from '../evaluations.ts';
import { packNamedBy } from '../suite/suite-specs.ts';
import { type Available, isRaw, type PlannedCondition } from './conditions.ts';
import { type Demonstration, demonstrationCost, narrationCost, readDemonstration } from './demonstration.ts';
import type { Design } from './design.ts';
import { Lack } from './gaps.ts';
import { type Finding, isDemonstrationOf, leakageIn } from './leakage.ts';
import { type Lineage, narrationIn } from './lineage.ts';
import { Revisions } from './revisions.ts';
import { baseOf, type StudyTask } from './study-tasks.ts';

/** The pack behind one task under one condition, what it cost a person, and what is doubtful about it. */
export type Source = Available & { lineage: Lineage; humanCosts: HumanCost[]; findings: Finding[] };

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}

export class Sources {
  readonly #design: Design;
  readonly #evaluations: Evaluations;
  readonly #revisions: Revisions;
  readonly #demonstrations = new Map<Hash, Promise<Demonstration | undefined>>();
  readonly #leaks = new Map<PackChange, Promise<Finding | undefined>>();

  constructor(design: Design, evaluations: Evaluations) {
    [this.#design, this.#evaluations, this.#revisions] = [
      design,
      evaluations,
      new Revisions(evaluations.store),
    ];
  }

  async of(task: StudyTask, condition: PlannedCondition): Promise<Source> {
    const { store } = this.#evaluations;
    const lineage = await this.#revisions.find(await this.#referenceFor(task, condition), condition);
    const { name, traces } = lineage.pack;
    const raw = isRaw(condition.mode);
    const demonstrations = await this.#read(raw ? traces.slice(0, 1) : traces);
    const [first] = demonstrations;
    if (!first && (raw || isSolo(condition.mode)))
      throw new Lack('taskpack_missing', `The recording of "${name}" is not in this store. Record it here.`);
    if (
      condition.mode === 'mismatched_trace' &&
      first?.task?.variant &&
      first.task.variant.family === task.family
    )
      throw new Lack(
        'mismatched_trace_is_same',
        `"${name}" was recorded on ${task.family}. Name a pack of another family.`,
      );
    const narration = !raw && isSolo(condition.mode) ? narrationIn(lineage) : undefined;
    const costs = [
      ...demonstrations.map(demonstrationCost),
      ...(narration && first ? [await narrationCost(store, narration, first)] : []),
      ...(raw ? [] : lineage.reviews).map((review) => ({
        ...review,
        overlaps: false,
        method: 'from the draft to its confirmation',
      })),
    ];
    return {
      ...{ lineage, narration, trace: traces[0], revision: raw ? undefined : lineage.revision },
      humanCosts: [...costs, ...(first ? [] : [unmeasured(lineage)])].map((cost) => ({
        pack: name,
        ...cost,
      })),
      findings: [...doubtsAbout(name, demonstrations, task), ...(raw ? [] : await this.#leaksIn(lineage))],
    };
  }

  /** The command's word comes before the file's, and the more particular before the less. */
  #stated({ id, family, entry }: StudyTask, role: string) {
    const [given, own] = [this.#design.options.packs, entry.taskpacks ?? {}].map(
      (packs) => new Map(Object.entries(packs)),
    );
    const forRole = given!.get(`${id}:${role}`) ?? given!.get(`${family}:${role}`) ?? given!.get(role);
    const forTask = given!.get(id) ?? given!.get(family ?? id);
    return {
      forRole: forRole ?? (forTask ? undefined : own!.get(role)),
      forTask: forTask ?? entry.pack ?? family,
    };
  }

  /** Unless one is named, a mismatched trace is that of the study's next family. */
  async #referenceFor(task: StudyTask, { mode, role }: PlannedCondition): Promise<string> {
    const { allTasks, file } = this.#design;
    const { forRole, forTask } = this.#stated(task, role);
    const place = allTasks.indexOf(task);
    const others = () =>
      [...allTasks.slice(place), ...allTasks.slice(0, place)].map(
        (other) => this.#stated(other, role).forTask,
      );
    const named =
      forRole ??
      (mode === 'mismatched_trace' ? others().find((other) => other && other !== forTask) : forTask);
    if (named?.endsWith('task.yaml'))
      throw new Lack(
        'taskpack_missing',
        `Trace2Task's packs cannot be run. Teach the task here, and give --pack ${task.family ?? task.id}=NAME.`,
      );
    if (named) return packNamedBy(baseOf(file), named);
    throw new Lack(
      'taskpack_missing',
      `No pack is named for it. Name one in taskpacks, or with --pack ${role}=NAME.`,
    );
  }

  async #read(traces: Hash[]): Promise<Demonstration[]> {
    const read = (hash: Hash) =>
      remembered(this.#demonstrations, hash, () => readDemonstration(this.#evaluations.store, hash));
    return (await Promise.all(traces.map(read))).filter((found) => found !== undefined);
  }

  async #leaksIn({ pack, lessons }: Lineage): Promise<Finding[]> {
    const look = (lesson: PackChange) =>
      remembered(this.#leaks, lesson, () =>
        leakageIn(this.#evaluations, pack.name, lesson, this.#design.allTasks),
      );
    return (await Promise.all(lessons.map(look))).filter((found) => found !== undefined);
  }
}

const unmeasured = ({ revision }: Lineage) => ({
  ...{
    activity: 'demonstration',
    artifact: revision,
    seconds: null,
    overlaps: false,
    method: 'it was recorded elsewhere',
  },
});

function doubtsAbout(name: string, demonstrations: Demonstration[], task: StudyTask): Finding[] {
  const doubts: [holds: boolean, ...Finding][] = [
    [
      demonstrations.length === 0,
      'human_cost_missing',
      `"${name}" was recorded elsewhere, so its time was not measured and its history is not known. Record it here.`,
    ],
    [
      demonstrations.some((shown) => isDemonstrationOf(shown, task)),
      'leakage',
      `"${name}" was demonstrated on the task that it is evaluated on. Evaluate other variants.`,
    ],
    [
      demonstrations.some((shown) => shown.task?.scripted),
      'demonstration_scripted',
      'A script made the demonstration, so there is no human cost to report.',
    ],
  ];
  return doubts.filter(([holds]) => holds).map(([, ...finding]) => finding);
}
