import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

/**
 * Williams's Latin square. Over its rows each of `size` conditions takes each place equally often, and follows each
 * other one equally often. An odd number needs the mirror image too.
 */
function squaresOf(size: number): number[][][] {
  const first = range(size).map((place) => (place % 2 === 1 ? (place + 1) / 2 : size - place / 2));
  const square = range(size).map((shift) => first.map((condition) => (condition + shift) % size));
  return size % 2 === 0 ? [square] : [square, square.map((row) => row.toReversed())];
}

export type Scheduled<Cell> = { cell: Cell; repetition: number; block: number };

/**
 * A block is one task, in one drift, under each of its conditions. Its episodes run one after another, so that a model
 * or a machine that changes over time affects them alike. Each repetition has every block once, in a new order.
 */
export function scheduleOf<Cell extends { condition: string }>(
  blocks: Cell[][],
  repetitions: number,
  seed: number,
): Scheduled<Cell>[] {
  const shuffle = shuffler(randomLcg(seed));
  const decks = new Map<string, number[][]>();
  function deal(block: Cell[]): Cell[] {
    const kind = block.map(({ condition }) => condition).join(' ');
    if (!decks.get(kind)?.length)
      decks.set(
        kind,
        squaresOf(block.length).flatMap((square) => shuffle(square)),
      );
    return decks
      .get(kind)!
      .shift()!
      .map((index) => block[index]!);
  }
  return range(repetitions).flatMap((round) =>
    shuffle([...blocks]).flatMap((block, place) =>
      deal(block).map((cell) => ({ cell, repetition: round + 1, block: round * blocks.length + place + 1 })),
    ),
  );
}
