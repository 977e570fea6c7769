import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { areaOf, grow, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { Trace, type View } from '../../artifacts-schema/trace.ts';
import { matching } from '../../targets/perception/element-evidence.ts';
import { Demonstration } from '../compile/demonstration.ts';
import { exampleTexts } from '../compile/extend/base-pack.ts';
import { findTypedBox } from '../compile/typed-box.ts';
import { getArtifact, type Store } from '../store/store.ts';
import { namesUsedBy } from '../../artifacts-schema/pack-soundness.ts';

const aroundPointer = 14;

/** Nothing for an imported pack, whose recordings stayed behind. */
export const demonstrationOf = (store: Store, trace: Hash): Promise<Demonstration | undefined> =>
  getArtifact(store, Trace, trace).then(
    (read) => new Demonstration(store, read),
    (error: unknown) => (error instanceof UsageError ? undefined : Promise.reject(error)),
  );

/** The window in one of a step's two frames. */
export function viewAround({ scenes }: Demonstration, { source }: Step, moment: 'before' | 'after') {
  const { earlier = [], later = [] } = Object.groupBy(scenes, ({ id }) =>
    id < Math.min(...(source?.events ?? [])) ? 'earlier' : 'later',
  );
  return (moment === 'before' ? [...earlier.toReversed(), ...later] : [...later, ...earlier.toReversed()])
    .flatMap(({ views }) => views)
    .find(({ frame }) => frame !== undefined && frame === source?.[moment]);
}

function pointedAt({ trace }: Demonstration, { source }: Step, { window }: View): Rect | undefined {
  const event = trace.events.find(({ id }) => id === source?.events[0]);
  if (event?.kind !== 'input' && event?.kind !== 'read') return undefined;
  const pointer = event.kind === 'read' ? event : event.input;
  if (!('at' in pointer)) return undefined;
  // A canvas or a bare panel says less than the point does.
  const isTelling = event.element && areaOf(event.element.bounds) < areaOf(window.bounds) / 4;
  return isTelling ? event.element?.bounds : grow({ ...pointer.at, width: 0, height: 0 }, aroundPointer);
}

async function typedInto(demonstration: Demonstration, step: Step, view: View): Promise<Rect | undefined> {
  const field = await demonstration.focusBefore(step.source?.events[0] ?? 0, view.window);
  if (field) return relativeTo(field.bounds, view.window.bounds);
  if (step.action.kind !== 'type') return undefined;
  const views = [view, viewAround(demonstration, step, 'after')];
  const [before, after] = await Promise.all(views.map((each) => demonstration.frame(each)));
  return before && after && findTypedBox(before, after)?.box;
}

/** Where a step acted when it was demonstrated, from the corner of its frame. */
export async function outlineOf(demonstration: Demonstration, step: Step): Promise<Rect | undefined> {
  const view = viewAround(demonstration, step, 'before');
  if (!view) return undefined;
  if (step.action.kind === 'type' || step.action.kind === 'key') return typedInto(demonstration, step, view);
  // A read that a reviewer added cites the events of its neighbour.
  const isAdded = step.action.kind === 'read' && !isCitingARead(demonstration, step);
  const area = isAdded ? undefined : pointedAt(demonstration, step, view);
  return area && relativeTo(area, view.window.bounds);
}

const isCitingARead = ({ trace }: Demonstration, { source }: Step) =>
  trace.events.some(({ id, kind }) => kind === 'read' && id === source?.events[0]);

/** The one control that the step's evidence fits, which is how a run will find it. */
async function matchedBy(demonstration: Demonstration, step: Step, texts: Record<string, string>) {
  const [view, evidence] = [viewAround(demonstration, step, 'before'), step.target?.element];
  if (!view || !evidence || step.target?.offset || namesUsedBy(evidence).some((name) => !(name in texts)))
    return undefined;
  const tree = await demonstration.elements(view);
  const [found, another] = matching(evidence, texts, tree, tree);
  return found && !another ? relativeTo(found.bounds, view.window.bounds) : undefined;
}

/** By step. */
export async function outlinesOf(store: Store, pack: Pack): Promise<Record<string, Rect | undefined>> {
  const outlines: [string, Rect | undefined][] = [];
  const texts = exampleTexts(pack);
  for (const [trace, steps] of Map.groupBy(pack.transitions, ({ source }) => source?.trace)) {
    const demonstration = trace && (await demonstrationOf(store, trace));
    if (!demonstration) continue;
    for (const step of steps)
      outlines.push([
        step.id,
        (await matchedBy(demonstration, step, texts)) ?? (await outlineOf(demonstration, step)),
      ]);
  }
  return Object.fromEntries(outlines);
}
