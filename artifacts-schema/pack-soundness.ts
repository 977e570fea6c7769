import { isDateLayout } from './dates.ts';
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
  for (const state of [step.from, step.to]) {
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

function* graphFaults({ start, states, transitions, goals = [] }: Pack): Generator<Fault> {
  if (!Object.hasOwn(states, start)) yield { path: ['start'], message: `"${start}" is not in states` };
  const outgoing = Map.groupBy([...transitions, ...goals], (transition) => transition.from);
  const reached = new Set([start]);
  for (const state of reached) for (const { to } of outgoing.get(state) ?? []) reached.add(to);
  for (const state of reached) {
    if (states[state] && !states[state].terminal && !outgoing.has(state)) {
      yield { path: ['states', state], message: 'it is not terminal, and no transition leaves it' };
    }
  }
  if (![...reached].some((state) => states[state]?.terminal === 'success')) {
    yield { path: ['states'], message: 'no success terminal can be reached from the start' };
  }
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
  yield* graphFaults(pack);
}
