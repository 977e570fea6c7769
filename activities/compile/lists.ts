import { UsageError } from '../../artifacts-schema/errors.ts';
import { namesUsedBy, renamed } from '../../artifacts-schema/pack-soundness.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Verifier } from '../../artifacts-schema/verifier.ts';
import { repeatParts } from '../../artifacts-schema/verifier-lists.ts';

const positioned = /^([^.:]+)\.(\d+)\./;

/** The positions of a list's items that part of a pack refers to. */
const positionsIn = (part: unknown, list: string): number[] =>
  namesUsedBy(part).flatMap((name) => {
    const [, owner, position] = positioned.exec(name) ?? [];
    return owner === list ? Number(position) : [];
  });

const forAnyItem = <T>(part: T, list: string): T =>
  renamed(part, (name) => (name.startsWith(`${list}.`) ? name.replace(positioned, '$1.') : name));

/** What makes two steps the same step of two items. Pictures and window names differ with each time round. */
function gistOf({ action, target }: Step, list: string): string {
  const doing = action.kind === 'type' ? action.text : action;
  return JSON.stringify(forAnyItem([doing, target?.element, target?.text], list));
}

/** A picture that differs between two items shows one item's own field, so it cannot stand for every item's. */
function forEveryItem(step: Step, twin: Step | undefined, list: string): Step {
  const general = forAnyItem(step, list);
  const ownPicture = step.target?.element && step.target.picture?.image !== twin?.target?.picture?.image;
  return ownPicture ? { ...general, target: { ...general.target, picture: undefined } } : general;
}

/**
 * Folds the steps for a list's demonstrated items into a loop. What both of the first two items have is its body,
 * and what lies between them is done only when another item follows.
 */
export function foldList(steps: Step[], list: string): Step[] {
  const firstUse = (position: number) =>
    steps.findIndex(({ action, target }) => positionsIn([action, target], list).includes(position));
  const [first, second, last] = [1, 2, Math.max(...positionsIn(steps, list))].map(firstUse) as [
    number,
    number,
    number,
  ];
  if (first < 0 && second < 0) return steps;
  const alike = (a: Step | undefined, b: Step | undefined) => a && b && gistOf(a, list) === gistOf(b, list);
  let length = 0;
  while (first >= 0 && first + length < second && alike(steps[first + length], steps[last + length]))
    length++;
  const body = steps
    .slice(first, first + length)
    .map((step, index) => forEveryItem(step, steps[second + index], list));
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
