import { UsageError } from '../../artifacts-schema/errors.ts';
import { areaOf, contains, offsetBy } from '../../artifacts-schema/geometry.ts';
import type { PackEdit } from '../../artifacts-schema/operations/review.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { examplesOf } from '../compile/extend/base-pack.ts';
import { freeName } from '../compile/names.ts';
import { Parameters } from '../compile/parameters.ts';
import { Questions } from '../compile/questions.ts';
import { reading } from '../compile/reads.ts';
import { markRenewal } from '../compile/renewals.ts';
import { summarise } from '../compile/summary.ts';
import { Targets } from '../compile/targets.ts';
import type { Store } from '../store/store.ts';
import { demonstrationOf, outlineOf, viewAround } from './demonstrated.ts';

type AddRead = Extract<PackEdit, { kind: 'add-read' }>;

/** What the compiler would have made of the read key, pressed at that point. */
async function readingAt(store: Store, pack: Pack, step: Step, { moment, at: point, name }: AddRead) {
  const demonstration = step.source && (await demonstrationOf(store, step.source.trace));
  const view = demonstration && viewAround(demonstration, step, moment);
  if (!demonstration || !view)
    throw new UsageError(
      'The recording of that step is not in this home. Add the read where it was recorded.',
    );
  const { window } = view;
  const declared = { parameters: examplesOf(pack), optional: [], secrets: [] };
  const parameters = new Parameters(declared, new Questions({}));
  const targets = new Targets(demonstration, parameters);
  for (const typing of pack.transitions) {
    if (typing.action.kind !== 'type' || typing.window !== step.window) continue;
    const area = typing.source?.trace === step.source?.trace && (await outlineOf(demonstration, typing));
    if (area) targets.addVolatile(window, area);
  }
  const at = offsetBy(point, window.bounds);
  const [element] = (await demonstration.elements(view))
    .filter(({ bounds }) => contains(bounds, at))
    .toSorted((a, b) => areaOf(a.bounds) - areaOf(b.bounds) || b.ancestry.length - a.ancestry.length);
  const spot = { event: 0, window, at, element };
  const bench = { demonstration, parameters, targets };
  return { ...(await reading(bench, { spot, name }, view)), bench, view };
}

/** The steps that led to a state in one demonstration, earliest first. */
function stepsUpTo(transitions: Step[], state: string, trace: string | undefined): Step[] {
  const step = transitions.find(({ to, source }) => to === state && source?.trace === trace);
  const others = transitions.filter((other) => other !== step);
  return step ? [...stepsUpTo(others, step.from, trace), step] : [];
}

export async function withRead(store: Store, pack: Pack, edit: AddRead): Promise<Pack> {
  const step = pack.transitions.find(({ id }) => id === edit.step);
  if (!step) throw new UsageError(`There is no step "${edit.step}".`);
  const isBefore = edit.moment === 'before';
  const forks = isBefore && pack.transitions.some((other) => other !== step && other.from === step.from);
  if (forks || step.judgement !== undefined)
    throw new UsageError('The task branches there, or is left to a model. Add the read at another step.');

  const { action, target, bench, view } = await readingAt(store, pack, step, edit);
  const taken = Object.fromEntries(pack.transitions.map(({ id }) => [id, true]));
  const state = freeName(`reading ${edit.name}`, 'reading', '-', pack.states);
  const frame = step.source?.[edit.moment];
  const read: Step = {
    kind: 'step',
    id: freeName(`read ${edit.name}`, 'read', '-', taken),
    ...(isBefore ? { from: step.from, to: state } : { from: state, to: step.to }),
    ...{
      summary: summarise(action, target),
      window: step.window,
      target,
      action,
      effects: [],
      commits: false,
    },
    source: step.source && { ...step.source, before: frame, after: frame },
  };
  const pair = isBefore ? [read, { ...step, from: state }] : [{ ...step, to: state }, read];
  const transitions = pack.transitions.flatMap((other) => (other === step ? pair : [{ ...other }]));
  const earlier = stepsUpTo(transitions, read.from, step.source?.trace);
  await markRenewal(bench, earlier, read, view, Object.values(examplesOf(pack)));
  return {
    ...pack,
    actionKinds: [...new Set([...pack.actionKinds, 'read' as const])],
    states: { ...pack.states, [state]: {} },
    transitions,
  };
}
