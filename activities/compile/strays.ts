import { contains, intersection, relativeTo } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { isBlank } from '../../targets/perception/field-box.ts';
import { type Demonstration, type Scene, viewOf } from './demonstration.ts';
import type { Act } from './entries.ts';
import { firstEventOf, lastEventOf } from './gestures.ts';

const inertRoles =
  /^(label|static|filler|panel|frame|dialog|status bar|separator|scroll pane|viewport|menu bar|tool bar|page tab list|image|icon|heading|section)$/;

const windowsIn = (scene: Scene | undefined, application: string) =>
  (scene?.views ?? [])
    .flatMap(({ window }) => (window.application === application ? window.id : []))
    .toSorted()
    .join();

/** Whether a click did nothing: nothing opened or closed, and neither the control nor anything else changed. */
async function didNothing(
  demonstration: Demonstration,
  act: Extract<Act, { kind: 'click' | 'hold' }>,
  next: Act | undefined,
): Promise<boolean> {
  const { window, spot } = act;
  const [before, after] = [
    demonstration.sceneBefore(firstEventOf(act)),
    demonstration.sceneAfter(lastEventOf(act)),
  ];
  if (windowsIn(before, window.application) !== windowsIn(after, window.application)) return false;
  if (spot.element && !inertRoles.test(spot.element.role)) return false;
  const placesTheCaret =
    next?.window.id === window.id && (next.kind === 'key' || (next.kind === 'type' && !next.field));
  if (!spot.element && placesTheCaret) return false;

  const views = [before && demonstration.sceneBefore(before.id), before, after].map((scene) =>
    viewOf(scene, window),
  );
  const [earlier, pressed, answered] = await Promise.all(views.map((view) => demonstration.frame(view)));
  if (!pressed || !answered) return false;
  if (spot.element) {
    // Taking the focus repaints a whole window, so here the tree is the better witness.
    const [was, is] = await Promise.all(views.slice(1).map((view) => demonstration.elements(view)));
    const gist = (tree: typeof was) =>
      JSON.stringify(
        tree?.map(({ name, value, states }) => [
          name.replaceAll(/\d/g, ''),
          value,
          states.filter((state) => state !== 'focused'),
        ]),
      );
    return gist(was) === gist(is) && (!window.focused || changedAreas(pressed, answered).length === 0);
  }
  const { x, y } = relativeTo(spot.at, window.bounds);
  const around = { x: x - 12, y: y - 6, width: 24, height: 12 };
  // A button that saves silently still lights up under the pointer.
  const litUp = earlier && changedAreas(earlier, pressed).some((area) => intersection(area, around));
  return (
    changedAreas(pressed, answered).length === 0 && !litUp && (next !== undefined || isBlank(pressed, around))
  );
}

/** A run raises windows by itself and finds controls wherever they are, so arranging windows is no part of a task. */
function arrangesWindows(act: Act): boolean {
  if (act.kind === 'key')
    return act.modifiers.includes('Alt') || act.modifiers.includes('Meta') ? act.key === 'Tab' : false;
  return 'spot' in act && !contains(act.window.bounds, act.spot.at);
}

function closesByItsFrame(demonstration: Demonstration, act: Act): boolean {
  const after = demonstration.sceneAfter(lastEventOf(act));
  if (act.kind !== 'click' || !after || viewOf(after, act.window)) return false;
  // A window that was only minimised leaves the scene too, but its button is not the outermost.
  const { frame } = act.window;
  return frame.x + frame.width - act.spot.at.x < 1.6 * (act.window.bounds.y - frame.y);
}

/** Leaves out what is no part of the task, with a note for each. */
export async function withoutStrays(
  demonstration: Demonstration,
  acts: Act[],
  notes: string[],
): Promise<Act[]> {
  const kept: Act[] = [];
  for (const [index, act] of acts.entries()) {
    const { events, window } = act;
    if (arrangesWindows(act)) {
      if (closesByItsFrame(demonstration, act))
        kept.push({ kind: 'key', events, window, key: 'F4', modifiers: ['Alt'], times: 1 });
    } else if (
      (act.kind === 'click' || act.kind === 'hold') &&
      (await didNothing(demonstration, act, acts[index + 1]))
    ) {
      notes.push(`Left out a click that did nothing (trace event ${firstEventOf(act)}).`);
    } else kept.push(act);
  }
  return kept;
}
