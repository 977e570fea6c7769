import type { Glyph } from './glyphs.ts';

const { max, min, round } = Math;

/** How far in from a side the ink starts on one row, in fractions of a pixel. */
export function inset({ area, at }: Glyph, y: number, side: 'left' | 'right'): number {
  const amount = (steps: number) => at(side === 'left' ? steps : area.width - 1 - steps, y);
  let steps = 0;
  while (steps < area.width && amount(steps) < 0.39) steps++;
  return steps + 1 - amount(steps) - (steps > 0 ? amount(steps - 1) : min(0.39, amount(-1)));
}

export const rowsOf = ({ area }: Glyph, from: number, to: number) =>
  Array.from({ length: area.height }, (_, y) => y).filter(
    (y) => y >= round(from * (area.height - 1)) && y <= round(to * (area.height - 1)),
  );
export const insets = (glyph: Glyph, side: 'left' | 'right', from: number, to: number) =>
  rowsOf(glyph, from, to).map((y) => inset(glyph, y, side));
export const reach = (glyph: Glyph, side: 'left' | 'right', from: number, to: number) =>
  min(...insets(glyph, side, from, to));
export const aspectOf = (glyph: Glyph) =>
  (glyph.area.width - reach(glyph, 'left', 0, 1) - reach(glyph, 'right', 0, 1)) / glyph.area.height;

export const hasInkedCentre = ({ area, at }: Glyph) =>
  [area.width >> 1, (area.width - 1) >> 1].some((x) =>
    [area.height >> 1, (area.height - 1) >> 1].some((y) => at(x, y) >= 0.45),
  );

export function isMarkedZero(glyph: Glyph): boolean {
  const { width, height } = glyph.area;
  const bulges = (side: 'left' | 'right') => {
    const waist = max(...insets(glyph, side, 0.3, 0.7));
    return (
      waist - reach(glyph, side, 0, 1) <= 0.4 &&
      min(inset(glyph, 0, side), inset(glyph, height - 1, side)) >= waist + 0.6
    );
  };
  const isClearAroundMark = [0.22, 0.78].every(
    (down) => glyph.at((width - 1) >> 1, round(down * (height - 1))) < 0.5,
  );
  return (
    height >= 8 &&
    width >= 5 &&
    width < height * 0.85 &&
    hasInkedCentre(glyph) &&
    isClearAroundMark &&
    bulges('left') &&
    bulges('right')
  );
}

export const weightOf = ({ area, at }: Glyph, y: number, columns = area.width + 1) =>
  Array.from({ length: columns + 1 }, (_, x) => at(x - 1, y)).reduce((a, b) => a + b);
