import { stepsFrom } from '../../../artifacts-schema/pack-graph.ts';
import { namesReadBy, valueIn } from '../../../artifacts-schema/read-value.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { textShownBy } from '../renewals.ts';
import type { LooseStep } from '../steps.ts';
import type { Graft } from './graft.ts';

/** The reads that lead straight to `end` on the task's own way from `left`, last first, less those in `own`. */
export function readsBefore(graft: Graft, left: string, end: string, own: LooseStep[]): Step[] {
  const ahead = stepsFrom(graft.pack, [left]);
  const reads: Step[] = [];
  for (let state = end; state !== left;) {
    const read = ahead.find(({ to, action, when }) => to === state && action.kind === 'read' && !when);
    if (!read || reads.includes(read) || namesReadBy([read]).some((name) => namesReadBy(own).includes(name)))
      break;
    reads.push(read);
    state = read.from;
  }
  return reads;
}

/** Whether the demonstration ends with the read's value on the screen, and not one that it found there. */
async function endsShowing(graft: Graft, { action, target, window }: Step): Promise<boolean> {
  const { line, pack } = graft;
  const name = Object.keys(line.windows.evidence).find((own) => graft.knownAs(own).includes(window));
  if (action.kind !== 'read' || !target || name === undefined) return false;
  const [first, last] = await Promise.all(
    [0, line.steps.length].map((index) => textShownBy(line, target, graft.viewBefore(index, name))),
  );
  const isRenewed = pack.transitions.some(({ renews }) => renews?.some(({ into }) => into === action.into));
  return valueIn(last ?? '', action) !== '' && !(isRenewed && first === last);
}

/** Where a way that finishes the task by itself should end, so as to take the task's closing reads too. */
export async function beforeClosingReads(graft: Graft, left: string, success: string, own: LooseStep[]) {
  let end = success;
  for (const read of readsBefore(graft, left, success, own)) {
    if (!(await endsShowing(graft, read))) break;
    end = read.from;
  }
  return end;
}

/**
 * Settles the reads of the task's own way from `left`, for a new branch from `entry`. One that the branch comes to
 * must not take an old value, though the step that renews it is passed by. One that it misses is named in a note.
 */
export function carryReads({ pack }: Graft, left: string, entry: string, added: Step[]): void {
  const [usual, taken] = [stepsFrom(pack, [left]), stepsFrom(pack, [entry])];
  const reached = namesReadBy(taken);
  const passedBy = usual.filter((step) => !taken.includes(step));
  for (const renewal of passedBy.flatMap(({ renews = [] }) => renews)) {
    const isRenewed = taken.some(({ renews }) => renews?.some(({ into }) => into === renewal.into));
    const [first] = added;
    if (first && !isRenewed && reached.includes(renewal.into))
      first.renews = [...(first.renews ?? []), structuredClone(renewal)];
  }
  const succeeds = [entry, ...taken.map(({ to }) => to)].some(
    (to) => pack.states[to]?.terminal === 'success',
  );
  for (const name of succeeds ? new Set(namesReadBy(usual)).difference(new Set(reached)) : [])
    pack.notes.push(
      `The way through "${entry}" does not read ${name}. If it shows there, add the read in review, or record that way with --read ${name}.`,
    );
}
