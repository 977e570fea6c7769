import type { Row } from './rows.ts';

const nameOf = ({ key, area }: Row) => `${area.x} ${key}`;
const placeOf = (row: Row) => `${row.area.y} ${nameOf(row)}`;

/** Those of `rows` that were not in the same place before. Headings and labels beside a list stay where they are. */
function newlyPlaced(before: Row[], rows: Row[]): Row[] {
  const places = new Set(before.map(placeOf));
  return rows.filter((row) => !places.has(placeOf(row)));
}

/** A highlight under the pointer redraws a row or two without moving any. */
export function hasMoved(before: Row[], rows: Row[]): boolean {
  const isRedrawn = ({ area }: Row) =>
    before.some((old) =>
      (['x', 'y', 'width'] as const).every((side) => Math.abs(old.area[side] - area[side]) <= 1),
    );
  const moved = newlyPlaced(before, rows);
  return (
    rows.length === 0 || moved.length > rows.length / 2 || moved.filter((row) => !isRedrawn(row)).length >= 2
  );
}

/** Every row that has been seen, by its distance from where the view began. It says how far the list has scrolled. */
export class ListMap {
  /** In pixels, downwards. */
  offset = 0;
  private readonly depths = new Map<string, Set<number>>();

  /** Notes a view that is `offset` down the list, and says how many of its rows are new. */
  add(rows: Row[], offset: number): number {
    this.offset = offset;
    return rows.filter((row) => {
      const depths = this.depths.get(nameOf(row));
      this.depths.set(nameOf(row), (depths ?? new Set<number>()).add(row.area.y + offset));
      return !depths;
    }).length;
  }

  /** The offset on which most rows agree. Nothing if fewer than `fewestRows` do, so that some may have gone by unseen. */
  offsetOf(before: Row[], rows: Row[], fewestRows: number): number | undefined {
    const votes = new Map<number, number>();
    for (const row of newlyPlaced(before, rows)) {
      for (const depth of this.depths.get(nameOf(row)) ?? [])
        votes.set(depth - row.area.y, (votes.get(depth - row.area.y) ?? 0) + 1);
    }
    const away = (offset: number) => Math.abs(offset - this.offset);
    const [best] = [...votes].toSorted(([a, forA], [b, forB]) => forB - forA || away(a) - away(b));
    return best && best[1] >= fewestRows ? best[0] : undefined;
  }
}
