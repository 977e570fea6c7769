import { isDeepStrictEqual } from 'node:util';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { leftBy } from '../compile/still-holding.ts';

const known = new WeakMap<Pack, Pack>();

/** A commit needs what the steps before it entered. Where a model chooses, the demonstrated choice is not needed. */
export function withoutDemonstratedChoices(pack: Pack): Pack {
  if (!known.has(pack)) {
    const choices = pack.transitions.filter(({ judgement }) => judgement !== undefined).flatMap(leftBy);
    const transitions = pack.transitions.map((step) => ({
      ...step,
      needs: step.needs?.filter((need) => !choices.some((choice) => isDeepStrictEqual(choice, need))),
    }));
    known.set(pack, choices.length === 0 ? pack : { ...pack, transitions });
  }
  return known.get(pack) ?? pack;
}
