import { centreOf, offsetBy, type Point, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Picture, Target } from '../../artifacts-schema/target.ts';
import { fill } from '../../artifacts-schema/template.ts';
import { blankAround, fieldAround, sheetIn } from '../perception/field-box.ts';
import { findPicture } from '../perception/find-picture.ts';
import type { Found } from '../perception/find-rescaled.ts';
import { findTextOn, textHeightAt } from '../perception/find-text.ts';
import type { Page } from '../perception/page.ts';
import { gapDown } from '../perception/phrases.ts';
import type { Pixels } from '../perception/pixels.ts';
import { type Located, NotSingledOut } from './located.ts';
import { describeWindow } from './run-windows.ts';
import type { Watch } from './session.ts';
import { pageOfWindow } from './window-page.ts';

export const scaled = ({ x, y }: Point, scale: number): Point => ({
  x: Math.round(x * scale),
  y: Math.round(y * scale),
});

/** `orRead` goes on, after a miss, to read the picture's words and look for those in another size or font. */
export async function findByPicture(
  watch: Watch,
  window: WindowInfo,
  { image, point }: Picture,
  orRead?: 'or read',
): Promise<Located[]> {
  const [frame, picture] = await Promise.all([watch.desktop.capture(window.bounds), watch.picture(image)]);
  const located = ({ isEstimate, ...place }: Found, by: Located['by']): Located => {
    const area = offsetBy(place, window.bounds);
    const at = offsetBy(scaled(point, place.width / picture.width), area);
    return { window, area, point: at, by, redrawn: by === 'text', estimated: isEstimate };
  };
  const exact = await findPicture(frame, picture);
  if (exact.length > 0 || !orRead) return exact.map((place) => located(place, 'picture'));
  // Most misses are a window that has not been painted yet, and reading is slow.
  await watch.desktop.caughtUp(window, watch.signal);
  const painted = await watch.desktop.capture(window.bounds);
  const late = await findPicture(painted, picture);
  if (late.length > 0) return late.map((place) => located(place, 'picture'));
  return (await findPicture(painted, picture, point)).map((place) => located(place, 'text'));
}

/** A field's box, from its window's corner: as it was demonstrated, or measured anew if it has been redrawn. */
export function boxAt(spot: Located, box: Rect, frame: Pixels, isOneLine: boolean): Rect {
  const point = relativeTo(spot.point, spot.window.bounds);
  if (!spot.redrawn) return offsetBy(box, point);
  return (isOneLine ? fieldAround : blankAround)(frame, point);
}

export async function findSheet(watch: Watch, window: WindowInfo): Promise<Located[]> {
  const sheet = sheetIn(await watch.desktop.capture(window.bounds));
  const area = sheet && offsetBy(sheet, window.bounds);
  return area ? [{ window, area, point: centreOf(area), by: 'picture', redrawn: true }] : [];
}

async function placesOf(page: Page, window: WindowInfo, text: string, onLine?: Rect): Promise<Rect[]> {
  const texts = page.texts.filter(({ area }) => !onLine || gapDown(area, onLine) < -2);
  const { matches, unsure } = await findTextOn(page, text, texts);
  if (unsure.length === 0) return matches;
  throw new NotSingledOut(
    `Some text in ${describeWindow(window)} cannot be told apart from "${text}".`,
    [...matches, ...unsure].map((area) => offsetBy(area, window.bounds)),
    matches.length,
  );
}

/** Capitals and ascenders differ by a pixel or so in one font. */
const sameSize = 0.14;

export async function findByText(
  watch: Watch,
  window: WindowInfo,
  { text = '', offset, textHeight, caption }: Target,
): Promise<Located[]> {
  const page = await pageOfWindow(watch, window);
  const found: Located[] = [];
  for (const place of await placesOf(page, window, fill(text, watch.values))) {
    const located = (point: Point): Located => ({
      window,
      area: offsetBy(place, window.bounds),
      point: offsetBy(point, window.bounds),
      by: 'text',
    });
    const scale = textHeight ? textHeightAt(page, place) / textHeight : 1;
    const redrawn = Math.abs(scale - 1) > sameSize;
    if (caption !== undefined) {
      const captions = await placesOf(page, window, caption, place);
      found.push(...captions.map((area) => located(centreOf(area))));
    } else if (offset)
      found.push({ ...located(offsetBy(scaled(offset, redrawn ? scale : 1), place)), estimated: redrawn });
    else found.push(located(centreOf(place)));
  }
  return found;
}
