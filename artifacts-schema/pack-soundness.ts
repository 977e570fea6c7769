import { isDateLayout } from './dates.ts';
import { routinesOf, statesAfter, statesFrom, stepsFrom, taskEntries } from './pack-graph.ts';
import type { Pack } from './pack.ts';
import type { Step } from './step.ts';
import { namesIn, parameterOf, reference } from './template.ts';

type Fault = { path: (string | number)[]; message: string };

/** Every string held under a key that `wanted` accepts, at any depth. */
export function stringsIn(value: unknown, wanted: (key: string) => boolean, key = ''): string[] {
  if (typeof value === 'string') return wanted(key) ? [value] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([inner, item]) =>
    stringsIn(item, wanted, Array.isArray(value) ? key : inner),
  );
}

/** The pictures that part of a pack compares the screen with. */
export const picturesIn = (part: unknown): string[] => [
  ...new Set(stringsIn(part, (key) => key === 'image')),
];

/** The names in all the templates of part of a pack. */
export const namesUsedBy = (part: unknown): string[] => [
  ...new Set(stringsIn(part, (key) => key !== 'summary').flatMap(namesIn)),
];

export const parametersUsedBy = (part: unknown): string[] => [...new Set(namesUsedBy(part).map(parameterOf))];

/** A copy of part of a pack with the names in its templates changed. */
export function renamed<Part>(part: Part, rename: (name: string) => string): Part {
  const inTemplate = (template: string) =>
    template.replaceAll(/\$\$|\$\{([^{}]+)\}/g, (whole, name?: string) =>
      name === undefined ? whole : reference(rename(name)),
    );
  return JSON.parse(
    JSON.stringify(part, (_, value: unknown) => (typeof value === 'string' ? inTemplate(value) : value)),
  ) as Part;
}

export function isKnown({ parameters, transitions }: Pack, name: string, readsCount: boolean): boolean {
  const owner = parameterOf(name);
  const [mark, detail] = [name[owner.length], name.slice(owner.length + 1)];
  const parameter = Object.hasOwn(parameters, owner) ? parameters[owner] : undefined;
  if (mark === '.') return parameter?.fields?.includes(detail) === true;
  if (mark === ':') return parameter?.type === 'date' && isDateLayout(detail);
  return (
    parameter !== undefined ||
    (readsCount && transitions.some(({ action }) => action.kind === 'read' && action.into === name))
  );
}

function* referenceFaults(pack: Pack, part: unknown, path: Fault['path']): Generator<Fault> {
  for (const name of namesUsedBy(part)) {
    if (!isKnown(pack, name, path[0] !== 'verifiers'))
      yield { path, message: `${reference(name)} is not in parameters` };
  }
  for (const window of stringsIn(part, (key) => key === 'window')) {
    if (!Object.hasOwn(pack.windows, window)) yield { path, message: `"${window}" is not in windows` };
  }
}

function* stepFaults(pack: Pack, step: Step): Generator<string> {
  for (const state of [step.from, ...statesAfter(step)]) {
    if (!Object.hasOwn(pack.states, state)) yield `"${state}" is not in states`;
  }
  if (pack.states[step.from]?.terminal) yield `it leaves "${step.from}", which is terminal`;
  if (step.when && pack.parameters[step.when.list]?.type !== 'list')
    yield `"${step.when.list}" is not a list`;
  if (step.onlyWith && !Object.hasOwn(pack.parameters, step.onlyWith))
    yield `"${step.onlyWith}" is not in parameters`;
  const { kind } = step.action;
  if (!pack.actionKinds.includes(kind)) yield `"${kind}" is not in actionKinds`;
  if (
    kind !== 'key' &&
    kind !== 'type' &&
    !(step.target?.element ?? step.target?.text ?? step.target?.picture)
  ) {
    yield `a ${kind} needs a target with an element, text or picture`;
  }
}

function* graphFaults(pack: Pack): Generator<Fault> {
  const { states, transitions, goals = [] } = pack;
  const routines = routinesOf(pack);
  const entries = [...taskEntries(pack), ...routines.map(({ entry }) => entry)];
  for (const entry of entries.filter((state) => !Object.hasOwn(states, state)))
    yield { path: [entry === pack.start ? 'start' : 'states'], message: `"${entry}" is not in states` };
  const left = new Set([...transitions, ...goals].map(({ from }) => from));
  for (const state of statesFrom(pack, entries)) {
    if (states[state] && !states[state].terminal && !left.has(state))
      yield { path: ['states', state], message: 'it is not terminal, and no transition leaves it' };
  }
  const endsOf = (from: string[]) => [...statesFrom(pack, from)].map((state) => states[state]?.terminal);
  const ends = endsOf(taskEntries(pack));
  if (!ends.includes('success'))
    yield { path: ['states'], message: 'no success terminal can be reached from the start' };
  if (ends.includes('return'))
    yield { path: ['states'], message: 'the task can reach a return terminal, which only a routine may' };
  for (const { kind, entry } of routines) {
    if (endsOf([entry]).includes('success') || states[entry]?.terminal === 'return')
      yield { path: ['routines'], message: `the ${kind} "${entry}" must take a step and return, or fail` };
  }
  const proving = stepsFrom(pack, [pack.routines.lookUp ?? '']).filter(({ proves }) => proves);
  if (
    pack.routines.lookUp !== undefined &&
    parametersUsedBy(proving.map(({ effects }) => effects)).length === 0
  )
    yield { path: ['routines', 'lookUp'], message: 'no step of it proves that a value of the run shows' };
}

function* goalFaults(pack: Pack): Generator<Fault> {
  for (const [index, goal] of (pack.goals ?? []).entries()) {
    const path = ['goals', index];
    for (const state of [goal.from, goal.to])
      if (!Object.hasOwn(pack.states, state)) yield { path, message: `"${state}" is not in states` };
    yield* referenceFaults(pack, goal, path);
  }
}

/** What a schema cannot say: that names refer to something and that the graph can be walked to its end. */
export function* faultsOf(pack: Pack): Generator<Fault> {
  const ids = new Set<string>();
  for (const [index, step] of pack.transitions.entries()) {
    const path = ['transitions', index];
    if (ids.has(step.id)) yield { path, message: `the id "${step.id}" is used twice` };
    ids.add(step.id);
    for (const message of stepFaults(pack, step)) yield { path, message };
    yield* referenceFaults(pack, step, path);
  }
  yield* referenceFaults(pack, pack.windows, ['windows']);
  yield* referenceFaults(pack, pack.verifiers, ['verifiers']);
  yield* goalFaults(pack);
  yield* referenceFaults(pack, [routinesOf(pack), pack.atStart], ['routines']);
  yield* graphFaults(pack);
}
