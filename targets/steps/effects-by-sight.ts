import {
  centreOf,
  contains,
  intersection,
  offsetBy,
  project,
  type Rect,
  relativeTo,
  type Size,
  union,
} from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { fill } from '../../artifacts-schema/template.ts';
import { changedAreas } from '../perception/changes.ts';
import { isHighlighted } from '../perception/lists.ts';
import { boundsOf } from '../perception/pixels.ts';
import { changesBeyondFocus, isGlowAt, showsAClock } from '../perception/restless.ts';
import { showsText } from '../perception/shows-text.ts';
import type { Before } from './before.ts';
import { boxAt, findByText } from './find-by-sight.ts';
import { locate, spelled } from './locate.ts';
import { NotSingledOut } from './located.ts';
import { describeWindow, windowFor } from './run-windows.ts';
import type { Watch } from './session.ts';
import { Unmet } from './waiting.ts';

/** Where an area may be in a window of another size: as it was, stretched with it, or held to its far corner. */
function carried(area: Rect, from: Size | undefined, to: Rect): Rect[] {
  if (!from || (from.width === to.width && from.height === to.height)) return [area];
  const [width, height] = [(area.width * to.width) / from.width, (area.height * to.height) / from.height];
  const stretched = { ...project(area, { x: 0, y: 0, ...from }, to), width, height };
  return [area, stretched, offsetBy(area, { x: to.width - from.width, y: to.height - from.height })];
}

export async function expectRedrawn(
  watch: Watch,
  stack: WindowInfo[],
  { window: name, area, ignore = [], size }: Extract<Effect, { kind: 'redrawn' }>,
  before?: Before,
): Promise<void> {
  const window = windowFor(watch, stack, name);
  if (!before?.frame)
    throw new Unmet(`There is no earlier picture of ${describeWindow(window)} to compare with.`);
  const now = await watch.desktop.capture(window.bounds);
  const here = (part: Rect) => carried(part, size, boundsOf(now));
  const pointer = area && before.spot && relativeTo(before.spot.point, window.bounds);
  const compare = before.commits ? changesBeyondFocus : changedAreas;
  const changes = compare(before.frame, now, before.ignore ? [before.ignore] : [])
    .filter((change) => !area || intersection(change, here(area).reduce(union)))
    .filter((change) => !ignore.flatMap(here).some((restless) => contains(restless, centreOf(change))))
    .filter((change) => !pointer || !isGlowAt(change, pointer));
  for (const change of changes)
    if (!before.commits || !(await showsAClock(before.frame, now, change))) return;
  throw new Unmet(`It expected ${describeWindow(window)} to change, and it did not.`);
}

export async function expectChosen(
  watch: Watch,
  stack: WindowInfo[],
  { window: name, text }: Extract<Effect, { kind: 'chosen' }>,
  before?: Before,
): Promise<void> {
  const window = windowFor(watch, stack, name);
  const frame = await watch.desktop.capture(window.bounds);
  const areas = before?.spot
    ? [before.spot.area]
    : await findByText(watch, window, { text }).then(
        (found) => found.map(({ area }) => area),
        // It was told from its look-alikes when it was clicked, and a highlight can make it harder to read.
        (error: unknown) => (error instanceof NotSingledOut ? error.candidates : Promise.reject(error)),
      );
  if (areas.some((area) => isHighlighted(frame, relativeTo(area, window.bounds)))) return;
  throw new Unmet(`It expected "${spelled(text, watch.values)}" to be highlighted, and it is not.`);
}

export async function expectHeld(
  watch: Watch,
  stack: WindowInfo[],
  { window: name, picture, box, text }: Extract<Effect, { kind: 'holds' }>,
): Promise<void> {
  const window = windowFor(watch, stack, name);
  const wanted = fill(text, watch.values);
  const spot = await locate(watch, [window], { picture });
  const frame = await watch.desktop.capture(window.bounds);
  const shown = await showsText(frame, boxAt(spot, box, frame, true), wanted);
  if (text === '' && shown !== 'yes') throw new Unmet('It expected a field to be emptied, and it was not.');
  if (shown !== 'no') return;
  throw new Unmet(`It typed "${wanted}" into a field, which now shows something else.`);
}
