import {
  centreOf,
  contains,
  grow,
  intersection,
  relativeTo,
  union,
  type Point,
  type Rect,
} from '../../artifacts-schema/geometry.ts';
import { anchorChoices, boxAround, dotAt, isField } from './anchors.ts';
import { differingAreas, isCaretShaped } from './changes.ts';
import { placesLike, widestMargin } from './find-picture.ts';
import { Line } from './lines.ts';
import { drawingOf, indexIn, type Drawing } from './marks.ts';
import { phrasesOf, rightOf } from './phrases.ts';
import { boundsOf, clip, crop, packed, type Pixels } from './pixels.ts';

type Frames = { at: Pixels; earlier: Pixels[] };
type Scene = { frame: Pixels; drawing: Drawing; point: Point; hidden: Rect[] };
export type ChosenPicture = { pixels: Pixels; point: Point };

/** Nothing further than this from a click says what was clicked. */
const reach = 900;

/**
 * The smallest picture that tells the clicked control from all else in the window, or nothing if none does.
 * `volatile` areas hold typed values; they and carets are transparent in it.
 */
export function choosePicture(frames: Frames, clicked: Point, volatile: Rect[]): ChosenPicture | undefined {
  const { at: frame } = frames;
  const point = { x: Math.floor(clicked.x), y: Math.floor(clicked.y) };
  const surroundings = clip(frame, grow(dotAt(point), reach));
  if (!surroundings || !contains(boundsOf(frame), point)) return undefined;
  const drawing = drawingOf(frame, surroundings);
  const earlier = frames.earlier.filter(
    ({ width, height }) => width === frame.width && height === frame.height,
  );
  const hidden = [...volatile.map((area) => wholeField(drawing, area)), ...carets(frame, earlier, drawing)];
  const marks = drawing.marks.filter((mark) => !hidden.some((area) => contains(area, centreOf(mark.area))));
  const phrases = phrasesOf(drawing, marks).map((phrase) => phrase.area);
  for (const anchors of anchorChoices(drawing, phrases, point)) {
    const { pixels, area } = cutOut({ frame, drawing, point, hidden }, anchors);
    // A twin that is greyed out now may be enabled in a run, so it counts.
    const isUnique =
      placesLike(frame, pixels).length === 1 &&
      earlier.every((other) => placesLike(other, pixels).length <= 1);
    if (isUnique) return { pixels, point: relativeTo(point, area) };
  }
  return undefined;
}

/** Another value may be longer than the demonstrated one. */
function wholeField(drawing: Drawing, typed: Rect): Rect {
  const box = boxAround(drawing, centreOf(typed));
  const isBoxed = isField(box) && box.width < drawing.area.width - 4;
  if (!isBoxed) return typed;
  // A caret as tall as the field passes for its side, but stands hard against the text.
  const endsAtCaret = drawing.marks.some(
    ({ area }) => intersection(area, box) && rightOf(area) >= rightOf(box) - 1,
  );
  const beyond = { x: Math.min(rightOf(box) + 6, rightOf(drawing.area) - 2), y: centreOf(box).y };
  const rest = boxAround(drawing, beyond);
  return [box, ...(endsAtCaret && rest.height === box.height ? [rest] : [])].reduce(union, typed);
}

/** Thin bars that blinked, and those that stand alone. */
function carets(frame: Pixels, earlier: Pixels[], drawing: Drawing): Rect[] {
  const lone = phrasesOf(drawing)
    .map(({ area }) => grow(area, -1))
    .filter(isCaretShaped);
  const blinked = earlier.flatMap((other) => differingAreas(other, frame).filter(isCaretShaped));
  return [...lone, ...blinked].map((area) => grow(area, 1));
}

/** The blank beside a phrase is part of it: it tells "Save" from "Save As". */
function withMargin(phrase: Rect): Rect {
  const space = Math.min(phrase.height, widestMargin - 1);
  return grow({ ...phrase, x: phrase.x - space, width: phrase.width + 2 * space }, 1);
}

function cutOut(scene: Scene, anchors: Rect[]) {
  const { frame, drawing, point, hidden } = scene;
  const visible = grow(drawing.area, -1);
  const parts = anchors.flatMap(
    (anchor) => intersection(union(withMargin(anchor), grow(dotAt(point), 3)), visible) ?? [],
  );
  const area = parts.reduce(union);
  const span = anchors.reduce(union, dotAt(point));
  const pixels = crop(frame, area);
  const colours = packed(pixels);
  colours.forEach((colour, index) => {
    const at = { x: area.x + (index % area.width), y: area.y + Math.floor(index / area.width) };
    const isKept =
      parts.some((part) => contains(part, at)) &&
      !hidden.some((part) => contains(part, at)) &&
      !isTrim(scene, span, at);
    colours[index] = isKept ? colour | 0xff000000 : 0;
  });
  return { pixels, area };
}

/** Hover and focus draw lines of their own, so only the borders between a click and its anchors are kept. */
function isTrim({ drawing, point }: Scene, span: Rect, { x, y }: Point): boolean {
  const flags = drawing.lines[indexIn(drawing, x, y)] ?? 0;
  if (flags === 0) return false;
  const crossesRow =
    flags === Line.vertical && Math.abs(y - point.y) <= 3 && contains(span, { x, y: point.y });
  const crossesColumn =
    flags === Line.horizontal && Math.abs(x - point.x) <= 3 && contains(span, { x: point.x, y });
  return !crossesRow && !crossesColumn;
}
