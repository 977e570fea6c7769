import { statesFrom, stepsFrom } from '../../../artifacts-schema/pack-graph.ts';
import type { Effect } from '../../../artifacts-schema/step.ts';
import type { LooseStep } from '../steps.ts';
import type { Position, Reach } from './alignment.ts';
import type { Graft } from './graft.ts';
import { carryReads } from './later-reads.ts';
import {
  closeItemWith,
  isWithin,
  itemAt,
  itemReached,
  type Loop,
  loopAt,
  refuseBranch,
  twinOf,
} from './loops.ts';
import { differenceOf, identityOf, type Parting } from './telling-apart.ts';

/** The steps that a demonstration takes away from the task, and how far it follows the task again from `back`. */
export type Detour = {
  left: Position;
  parting: Parting;
  steps: LooseStep[];
  back?: Position;
  onward?: Reach;
};

async function showsOf(graft: Graft, { state, cameBy }: Position, parting: Parting): Promise<Effect[]> {
  const { line, earlier, pack } = graft;
  if (graft.isNew(parting.window)) return identityOf(line, parting);
  const [into, exits] = [cameBy ? [cameBy] : [], pack.transitions.filter(({ from }) => from === state)];
  const usual = await Promise.all([
    earlier.of([...into, ...exits], 'before'),
    earlier.of(into, 'after'),
    graft.viewsAtEnd(),
  ]);
  return differenceOf(line, parting, usual.flat());
}

/** What a branch from within a list's loop is about: an item that it `finishes` or `leaves` unfinished, or what follows the list. */
function partIn({ pack, line }: Graft, loop: Loop, { left, steps, back, onward }: Detour, end: string) {
  const { list, last } = loop;
  const item = itemAt(pack, loop, line.steps, left);
  if (itemReached(steps, list) > item) refuseBranch(`enters more than one item of ${list} in its own way`);
  if (pack.states[end]?.terminal === 'failure') return 'leaves';
  if (back && onward && isWithin(pack, loop, end)) {
    const closing = onward.path.findIndex(({ when }) => when);
    const through = closing < 0 ? onward.index : back.index + closing;
    return itemReached(line.steps.slice(0, through), list) > item ? 'finishes' : 'leaves';
  }
  if (end === last.to && steps.length > 0) return 'finishes';
  return left.cameBy?.when?.item === 'last'
    ? 'follows'
    : refuseBranch(`leaves ${list} before an item is finished`);
}

/** Going back over a list's loop would enter only its last item again. */
function expectNoListAgain({ pack }: Graft, left: string, end: string): void {
  const ahead = statesFrom(pack, [left]);
  if (stepsFrom(pack, [end]).some(({ when, from }) => when && !ahead.has(from)))
    refuseBranch('goes back to a list that it has finished');
}

/** Adds a way that leaves the task where the detour does, and goes to the state `end`. */
export async function addBranch(graft: Graft, detour: Detour, end: string) {
  const { pack } = graft;
  const { left, parting, steps } = detour;
  const loop = loopAt(pack, left);
  const part = loop && partIn(graft, loop, detour, end);
  const isOfAnItem = loop && part !== 'follows';
  expectNoListAgain(graft, isOfAnItem ? loop.more.from : left.state, end);
  if (part === 'finishes' && steps.length === 0) refuseBranch(`skips the end of an item of ${loop?.list}`);
  const shows = await showsOf(graft, left, parting);
  const known = pack.transitions.length;
  const sign = { ...graft.adopt({ window: parting.window, shows }), to: graft.addPath('branch', steps, end) };
  const closing = pack.transitions.at(-1);
  if (loop && closing && part === 'finishes') closeItemWith(pack, loop, closing);
  carryReads(graft, left.state, sign.to, pack.transitions.slice(known));
  if (!left.cameBy) (pack.atStart ??= []).push(sign);
  for (const step of [left.cameBy, isOfAnItem && left.cameBy && twinOf(pack, left.cameBy)])
    if (step) (step.otherwise ??= []).push(structuredClone(sign));
  pack.notes.push(`Check that the sign of "${sign.to}" shows whenever that way is right, and only then.`);
}
