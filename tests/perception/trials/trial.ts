import { hash } from 'node:crypto';
import type { Pixels } from '../../../targets/perception/pixels.ts';
import type { Look, Stage } from './stage.ts';

/** `missed` would halt a good run; `wrong` would act on, or vouch for, the wrong thing. */
export type Result = 'right' | 'missed' | 'wrong';
export type Outcome = { kind: string; result: Result; ms: number; detail: string; frame: Pixels };
export type Trial = (stage: Stage, dice: Dice) => AsyncGenerator<Outcome>;
export type Dice = ReturnType<typeof diceFor>;

const fonts = [
  'DejaVu Sans',
  'DejaVu Sans Mono',
  'DejaVu Serif',
  'Nimbus Sans',
  'Nimbus Roman',
  'Nimbus Mono PS',
];

export function diceFor(seed: number) {
  let rolls = 0;
  const roll = () => hash('sha1', `${seed} ${rolls++}`, 'buffer').readUInt32BE();
  const between = (low: number, high: number) => low + (roll() % (high - low + 1));
  const pick = <T>(items: readonly T[]): T => {
    const item = items[between(0, items.length - 1)];
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  };
  const shuffle = <T>(items: readonly T[]) =>
    items
      .map((item) => ({ item, order: between(0, 1e6) }))
      .toSorted((a, b) => a.order - b.order)
      .map(({ item }) => item);
  const string = (alphabet: string, length: number) =>
    Array.from({ length }, () => pick(Array.from(alphabet))).join('');
  const look = (): Look => ({ font: pick(fonts), size: between(12, 17), dark: between(0, 3) === 0 });
  return { between, pick, shuffle, string, look };
}

export async function timed<T>(work: () => T | Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  const value = await work();
  return [value, performance.now() - start];
}

export async function runTrial(trial: Trial, stage: Stage, seeds: number[]) {
  const outcomes = [];
  for (const seed of seeds) {
    for await (const { kind, result, ms, detail } of trial(stage, diceFor(seed))) {
      outcomes.push({ seed, kind, result, ms, detail });
    }
  }
  return outcomes;
}
