import {
  contains,
  centreOf,
  grow,
  intersection,
  type Point,
  type Rect,
} from '../../artifacts-schema/geometry.ts';
import { boxAround, dotAt } from './anchors.ts';
import { opinionsOf } from './identity.ts';
import { trimmed, type Ink } from './ink.ts';
import { pageOf, type Page } from './page.ts';
import { gapAcross, gapDown, rightOf } from './phrases.ts';
import { boundsOf, clip, type Pixels } from './pixels.ts';
import { textOf, tidy } from './spelling.ts';

/** Enough around an area to tell its borders from its text. */
const context = 48;
/** How far above and below a click to look: enough for its line, and for a sample of the font. */
const clickReach = 300;

/** The likeliest reading of an area, line by line. To check it against a known value, use `showsText`. */
export async function readText(frame: Pixels, area: Rect): Promise<string> {
  const { page, lines } = linesIn(frame, area);
  const read = async (line: Ink[]) =>
    (await Promise.all(line.map((ink) => bestReading(page, ink)))).join(' ').trim();
  return (await Promise.all(lines.map(read))).filter(Boolean).join('\n');
}

/** The label or cell under a point, or the nearest on its line within the same box. */
export async function textAt(frame: Pixels, point: Point): Promise<{ text: string; area: Rect } | undefined> {
  if (!contains(boundsOf(frame), point)) return undefined;
  const page = pageOf(
    frame,
    clip(frame, { x: 0, y: point.y - clickReach, width: frame.width, height: 2 * clickReach }),
  );
  const dot = dotAt({ x: Math.floor(point.x), y: Math.floor(point.y) });
  const box = boxAround(page.drawing, dot);
  const isBeside = ({ area }: Ink) =>
    gapDown(area, dot) <= area.height * 0.6 && contains(box, centreOf(area));
  const remoteness = ({ area }: Ink) =>
    Math.max(0, gapAcross(area, dot)) + 50 * Math.max(0, gapDown(area, dot));
  const [ink] = page.texts
    .filter((text) => contains(text.area, dot) || isBeside(text))
    .toSorted((a, b) => remoteness(a) - remoteness(b));
  const text = ink && (await bestReading(page, ink));
  return ink && text ? { text, area: ink.area } : undefined;
}

/** The text within an area, in reading order. */
export function linesIn(frame: Pixels, area: Rect): { page: Page; lines: Ink[][] } {
  const page = pageOf(frame, clip(frame, grow(area, context)) ?? { x: 0, y: 0, width: 1, height: 1 });
  const inside = page.texts
    .filter((ink) => (intersection(ink.area, area)?.height ?? 0) > ink.area.height / 2)
    .map((ink) =>
      trimmed(
        ink,
        Math.max(0, Math.floor(area.x) - 1 - ink.area.x),
        Math.min(ink.area.width, Math.ceil(rightOf(area)) + 1 - ink.area.x),
      ),
    )
    .filter((ink) => ink.area.height >= 5);
  const lines: Ink[][] = [];
  for (const ink of inside.toSorted((a, b) => a.area.y - b.area.y)) {
    const line = lines.find(([first]) => first && gapDown(first.area, ink.area) < -2);
    if (line) line.push(ink);
    else lines.push([ink]);
  }
  return { page, lines: lines.map((line) => line.toSorted((a, b) => a.area.x - b.area.x)) };
}

/** The first text that two readings agree on; failing that, the surest. */
export async function bestReading(page: Page, ink: Ink): Promise<string> {
  const seen: { text: string; weight: number }[] = [];
  for await (const { text: raw, confidence, spelling } of opinionsOf(page, ink)) {
    const text = spelling ? textOf(spelling) : tidy(raw);
    if (spelling && seen.some((earlier) => earlier.text === text)) return text;
    seen.push({ text, weight: confidence + (spelling?.counted ? 100 : 0) });
  }
  return seen.reduce((a, b) => (b.weight > a.weight ? b : a)).text;
}
