import { stepBetween, unknown, type Grey } from './grey.ts';

/** Flags of a pixel that belongs to a border, rule, highlight edge or focus ring, and not to a glyph or icon. */
export const Line = { horizontal: 1, vertical: 2, end: 4, dashed: 8, corner: 16 } as const;
export const solidLine = Line.horizontal | Line.vertical;

const { abs } = Math;
const faintestEdge = 8;
/** Longer than the strokes of any glyph of ordinary size. */
const shortestLine = { horizontal: 28, vertical: 44, dashed: 14, dotted: 12 };
const longestDash = 4;

/** Index steps along a line and across it, so that one scan serves both directions. */
type Axis = { along: number; across: number; length: number; count: number };
type Run = { first: number; last: number; length: number };

/** Finds straight edges, and flags the pixels on both sides of them. */
export function findLines(grey: Grey): Uint8Array {
  const { width, height, levels } = grey;
  const flags = new Uint8Array(levels.length);
  const rows = { along: 1, across: width, length: width, count: height };
  const columns = { along: width, across: 1, length: height, count: width };
  const isCut = ({ first, last }: Run, { along }: Axis) =>
    levels[first - along] === unknown && levels[last + along] === unknown;
  const joinsRules = ({ first, last, length }: Run) =>
    length >= 8 && meetsRule(flags, first, -width) && meetsRule(flags, last, width);

  forEachEdge(levels, rows, (run) => {
    if (run.length >= shortestLine.horizontal || isCut(run, rows)) flag(flags, run, rows, Line.horizontal);
  });
  forEachEdge(levels, columns, (run) => {
    const isLine = run.length >= shortestLine.vertical || isCut(run, columns) || joinsRules(run);
    if (isLine) flag(flags, run, columns, Line.vertical);
  });
  for (const axis of [rows, columns]) flagDashes(levels, flags, axis);
  return flags;
}

/** Index steps to the eight pixels around one. */
export const neighbours = (width: number): number[] => [
  -1,
  1,
  -width,
  width,
  -width - 1,
  -width + 1,
  width - 1,
  width + 1,
];

const meetsRule = (flags: Uint8Array, end: number, outwards: number) =>
  [0, 1, 2].some((steps) =>
    [0, 1].some((side) => (flags[end + side + steps * outwards] ?? 0) & Line.horizontal),
  );

function flag(flags: Uint8Array, { first, last }: Run, { along, across }: Axis, kind: number) {
  for (let at = first; at <= last; at += along) {
    const value = at === first || at === last ? kind | Line.end : kind;
    flags[at] = (flags[at] ?? 0) | value;
    flags[at + across] = (flags[at + across] ?? 0) | value;
  }
}

/** The next pixel along a line that differs from its neighbour at `beside`. Most of a window is passed over here. */
export function nextStep(
  levels: Int16Array,
  from: number,
  end: number,
  along: number,
  beside: number,
): number {
  let at = from;
  while (at < end && levels[at] === levels[at + beside]) at += along;
  return at;
}

/** Visits each stretch where an even colour meets another. Smoothed text is never even for long. */
function forEachEdge(levels: Int16Array, { along, across, length, count }: Axis, visit: (run: Run) => void) {
  const isEdge = (at: number) => abs(stepBetween(levels, at, at + across)) >= faintestEdge;
  const continues = (at: number) =>
    isEdge(at) &&
    abs(stepBetween(levels, at - along, at)) <= 6 &&
    abs(stepBetween(levels, at - along + across, at + across)) <= 6;
  for (let line = 0; line < count - 1; line++) {
    const end = line * across + length * along;
    for (let at = line * across; (at = nextStep(levels, at, end, along, across)) < end; at += along) {
      if (!isEdge(at)) continue;
      const first = at;
      while (at + along < end && continues(at + along)) at += along;
      if (at - first >= 3 * along) visit({ first, last: at, length: (at - first) / along + 1 });
    }
  }
}

/** A dashed ring is one pixel thick, so both sides of it are even from end to end. */
function flagDashes(levels: Int16Array, flags: Uint8Array, axis: Axis) {
  const { along, across, length, count } = axis;
  for (let line = 1; line < count - 1; line++) {
    const end = line * across + length * along;
    for (let at = line * across + along; (at = nextStep(levels, at, end, along, -along)) < end; at += along) {
      if (abs(stepBetween(levels, at - along, at)) < 24) continue;
      const last = endOfDashes(levels, at, end, axis);
      if (last - at < shortestLine.dashed * along) {
        if (levels[at + 2 * along] === levels[at]) at = flagDots(levels, flags, at, end, axis);
        continue;
      }
      flag(flags, { first: at - along, last, length }, axis, Line.dashed);
      flag(flags, { first: at - along - across, last: last - across, length }, axis, Line.dashed);
      at = last;
    }
  }
}

/** A dotted ring may touch the glyphs within it, so only its own pixels are flagged. Returns its end. */
function flagDots(levels: Int16Array, flags: Uint8Array, first: number, end: number, axis: Axis): number {
  const { along, across } = axis;
  const isEvenAt = (at: number) => levels[at] === levels[at + along] && levels[at] === levels[at + 2 * along];
  const dotFollows = (at: number) =>
    levels[at + 2 * along] === levels[at] &&
    abs(stepBetween(levels, at, at + along)) >= 64 &&
    (isEvenAt(at - across) || isEvenAt(at + across));
  let last = first;
  while (last + 2 * along < end && dotFollows(last)) last += 2 * along;
  if (last - first < shortestLine.dotted * along) return first;
  for (let at = first - along; at <= last + along; at += along) flags[at] = (flags[at] ?? 0) | Line.dashed;
  return last;
}

function endOfDashes(levels: Int16Array, first: number, end: number, { along, across }: Axis): number {
  let last = first;
  for (let at = first + along; at < end && at - last <= longestDash * along; at += along) {
    const isEvenBeside =
      abs(stepBetween(levels, at - along - across, at - across)) <= 4 &&
      abs(stepBetween(levels, at - along + across, at + across)) <= 4;
    if (!isEvenBeside) break;
    if (abs(stepBetween(levels, at - along, at)) >= 16) last = at;
  }
  return last;
}
