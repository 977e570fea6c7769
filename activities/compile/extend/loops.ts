import { UsageError } from '../../../artifacts-schema/errors.ts';
import { statesFrom } from '../../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { isOfAnItem, positionsIn } from '../lists.ts';
import type { LooseStep } from '../steps.ts';
import type { Position } from './alignment.ts';

/** The two steps that finish an item of a list: one if `more` follow, and one at the `last`. */
export type Loop = { list: string; more: Step; last: Step };

export const twinOf = ({ transitions }: Pack, step: Step): Step | undefined =>
  transitions.find(({ from, when, id }) => step.when && when && from === step.from && id !== step.id);

/** The furthest of a list's items that some steps enter, from 1. */
export const itemReached = (steps: LooseStep[], list: string): number =>
  Math.max(
    0,
    ...positionsIn(
      steps.map(({ action, target }) => [action, target]),
      list,
    ),
  );

export const isWithin = (pack: Pack, { more }: Loop, state: string): boolean =>
  statesFrom(pack, [more.to]).has(state) && statesFrom(pack, [state]).has(more.from);

/** The loop that a demonstration is going round, or has just come out of. */
export function loopAt(pack: Pack, { state, cameBy }: Position): Loop | undefined {
  return pack.transitions
    .flatMap((more) => {
      const last = twinOf(pack, more);
      return more.when?.item === 'more' && last ? { list: more.when.list, more, last } : [];
    })
    .find((loop) => (cameBy?.when ? cameBy.when.list === loop.list : isWithin(pack, loop, state)));
}

/** The item that a demonstration is at, which it may not have begun to type. */
export function itemAt(pack: Pack, loop: Loop, steps: LooseStep[], { index, state, cameBy }: Position) {
  const transitions = pack.transitions.filter((step) => !isOfAnItem(step, loop.list));
  const isAboutToBegin = !cameBy?.when && statesFrom({ transitions }, [loop.more.to]).has(state);
  return itemReached(steps.slice(0, index), loop.list) + Number(isAboutToBegin);
}

export function refuseBranch(what: string): never {
  throw new UsageError(`The demonstration ${what}, which a branch cannot. Teach it with --as failure.`);
}

/** Makes the last step of a branch finish the item, as the loop's own does. It led to `end` in the demonstration. */
export function closeItemWith(pack: Pack, loop: Loop, step: Step): void {
  const { list, more, last } = loop;
  const end = step.to;
  const goesRound = isWithin(pack, loop, end);
  const twin: Step = {
    ...structuredClone(step),
    id: `${step.id}-last`,
    to: goesRound ? last.to : end,
    when: { list, item: 'last' },
  };
  [step.to, step.when] = [goesRound ? end : more.to, { list, item: 'more' }];
  pack.transitions.push(twin);
}
