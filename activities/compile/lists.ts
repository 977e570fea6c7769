import { UsageError } from '../../artifacts-schema/errors.ts';
import { namesUsedBy, renamed } from '../../artifacts-schema/pack-soundness.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Verifier } from '../../artifacts-schema/verifier.ts';
import { repeatParts } from '../../artifacts-schema/verifier-lists.ts';
import { decodePng } from '../../targets/perception/pixels.ts';
import type { Store } from '../store/store.ts';
import { isSamePlace } from './same-place.ts';

const positioned = /^([^.:]+)\.(\d+)\./;

/** The positions of a list's items that part of a pack refers to. */
export const positionsIn = (part: unknown, list: string): number[] =>
  namesUsedBy(part).flatMap((name) => {
    const [, owner, position] = positioned.exec(name) ?? [];
    return owner === list ? Number(position) : [];
  });

export const isOfAnItem = ({ action, target }: Step, list: string): boolean =>
  namesUsedBy([action, target]).some((name) => name.startsWith(`${list}.`));

const forAnyItem = <T>(part: T, list: string): T =>
  renamed(part, (name) => (name.startsWith(`${list}.`) ? name.replace(positioned, '$1.') : name));

/** What makes two steps the same step of two items. Pictures and window names differ with each time round. */
function gistOf({ action, target }: Step, list: string): string {
  const doing = action.kind === 'type' ? action.text : action;
  return JSON.stringify(forAnyItem([doing, target?.element, target?.text], list));
}

/** With nothing but pictures to go by, whether two steps act on one control. */
async function inSamePlace(store: Store, a: Step, b: Step): Promise<boolean> {
  const [first, second] = [a, b].map(({ target }) =>
    (target?.element ?? target?.text) ? undefined : target?.picture,
  );
  if (!first || !second || !b.source?.before) return first === second;
  return isSamePlace(store, await decodePng(await store.get(b.source.before)), first, second);
}

/** Typing is known by its text, since each item may have fields of its own. */
async function areAlike(store: Store, list: string, a?: Step, b?: Step): Promise<boolean> {
  if (!a || !b || gistOf(a, list) !== gistOf(b, list)) return false;
  return a.action.kind === 'type' || inSamePlace(store, a, b);
}

/** A picture that differs between two items shows one item's own field, so it cannot stand for every item's. */
async function forEveryItem(store: Store, list: string, step: Step, twin = step): Promise<Step> {
  const general = forAnyItem(step, list);
  const { action, target } = general;
  if (target?.element && target.picture?.image !== twin.target?.picture?.image)
    return { ...general, target: { ...target, picture: undefined } };
  if (action.kind !== 'type' || (await inSamePlace(store, step, twin))) return general;
  return { ...general, target: undefined, action: { ...action, mode: 'insert', box: undefined } };
}

/**
 * Folds the steps for a list's demonstrated items into a loop. What both of the first two items have is its body,
 * and what lies between them is done only when another item follows.
 */
export async function foldList(store: Store, steps: Step[], list: string): Promise<Step[]> {
  const firstUse = (position: number) =>
    steps.findIndex(({ action, target }) => positionsIn([action, target], list).includes(position));
  const [first, second, last] = [1, 2, Math.max(...positionsIn(steps, list))].map(firstUse) as [
    number,
    number,
    number,
  ];
  if (first < 0 && second < 0) return steps;
  let length = 0;
  while (
    first >= 0 &&
    first + length < second &&
    (await areAlike(store, list, steps[first + length], steps[last + length]))
  )
    length++;
  const body = await Promise.all(
    steps
      .slice(first, first + length)
      .map((step, index) => ({ ...step, renews: steps[last + index]?.renews ?? step.renews }))
      .map((step, index) => forEveryItem(store, list, step, steps[second + index])),
  );
  const [before, between, after] = [
    steps.slice(0, first),
    steps.slice(first + length, second),
    steps.slice(last + length),
  ];
  const [opening, closing, leaving] = [body[0], body.pop(), steps[last + length - 1]];
  if (
    !opening ||
    !closing ||
    !leaving ||
    positionsIn(
      [before, between, after].flat().map(({ action, target }) => [action, target]),
      list,
    ).length > 0
  ) {
    throw new UsageError(
      `The items of ${list} were not entered in the same way. Record again with two items, in order, and do the same for each.`,
    );
  }
  const backToStart = (step: Step, index: number, path: Step[]) =>
    index === path.length - 1 ? { ...step, to: opening.from } : step;
  const again: Step[] = [{ ...closing, when: { list, item: 'more' } }, ...between];
  const done: Step = { ...closing, id: leaving.id, to: leaving.to, when: { list, item: 'last' } };
  return forAnyItem([...before, ...body, ...again.map(backToStart), done, ...after], list);
}

/** Keeps what a verifier expects of the first item, which a run then expects of each of its own. */
export function foldVerifier(verifier: Verifier, list: string): Verifier {
  return repeatParts(verifier, list, (part) =>
    Math.min(...positionsIn(part, list)) === 1 ? [forAnyItem(part, list)] : [],
  );
}
