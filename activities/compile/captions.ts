import { centreOf, contains, grow } from '../../artifacts-schema/geometry.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import { isContainer } from './element-target.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';

async function asClickOnItsBox(demonstration: Demonstration, act: Act, next?: Act): Promise<Act> {
  if (act.kind !== 'click' || !act.spot.element) return act;
  const { element: caption, event, at } = act.spot;
  if (!isContainer(caption) && !/^(label|static|paragraph)$/.test(caption.role)) return act;
  const end = next ? firstEventOf(next) : Infinity;
  const focus = demonstration.focuses.findLast(({ after, id }) => after >= event && id < end)?.element;
  if (!focus || !/^(check box|radio button)$/.test(focus.role) || focus.name === '') return act;
  const { x, width } = caption.bounds;
  const line = grow({ ...focus.bounds, x, width }, 4);
  const tree = await demonstration.elements(viewOf(demonstration.sceneBefore(event), act.window));
  const box = tree.find(({ handle }) => handle === focus.handle);
  // The focus must have come by this click, or the click was on nothing.
  if (!box || box.states.includes('focused') || !contains(line, at)) return act;
  return { ...act, spot: { ...act.spot, element: box, at: centreOf(box.bounds) } };
}

/** A web page's check box or radio button ends where its caption begins, and a click on either sets it. */
export const withCaptionsAsBoxes = (demonstration: Demonstration, acts: Act[]): Promise<Act[]> =>
  Promise.all(acts.map((act, index) => asClickOnItsBox(demonstration, act, acts[index + 1])));
