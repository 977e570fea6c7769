import { UsageError } from '../../../artifacts-schema/errors.ts';
import { statesFrom, stepsFrom } from '../../../artifacts-schema/pack-graph.ts';
import type { Effect } from '../../../artifacts-schema/step.ts';
import type { LooseStep } from '../steps.ts';
import type { Position } from './alignment.ts';
import type { Graft } from './graft.ts';
import { differenceOf, identityOf, type Parting } from './telling-apart.ts';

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

/** Going back over a list's loop would enter only its last item again. */
function expectNoListAgain({ pack }: Graft, left: string, end: string): void {
  const ahead = statesFrom(pack, [left]);
  if (!stepsFrom(pack, [end]).some(({ when, from }) => when && !ahead.has(from))) return;
  throw new UsageError(
    'The demonstration goes back to a list that it has finished, which a branch cannot. Teach it with --as failure.',
  );
}

/** Adds a way that leaves the task at `left` and goes to the state `end`. */
export async function addBranch(
  graft: Graft,
  left: Position,
  parting: Parting,
  steps: LooseStep[],
  end: string,
) {
  const { pack } = graft;
  expectNoListAgain(graft, left.state, end);
  const shows = await showsOf(graft, left, parting);
  const sign = { ...graft.adopt({ window: parting.window, shows }), to: graft.addPath('branch', steps, end) };
  (left.cameBy ? (left.cameBy.otherwise ??= []) : (pack.atStart ??= [])).push(sign);
  pack.notes.push(`Check that the sign of "${sign.to}" shows whenever that way is right, and only then.`);
}
