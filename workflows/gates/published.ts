import type { Contest, GateVerdict, Racing } from '../../artifacts-schema/optimize/gate.ts';
import { Tally, tolerance } from './tally.ts';

/** GUI-HARVEST's rule: over K runs of every task, neither split falls and one rises. */
export function* publishedGate(contest: Contest): Racing<GateVerdict> {
  const tally = new Tally(contest);
  yield* tally.run(
    Array.from({ length: contest.repeats }, () => ({ side: 'candidate', tasks: tally.tasks })),
  );
  const changes = [tally.change(contest.search), tally.change(contest.validation)];
  if (Math.min(...changes) < -tolerance) return tally.verdict(['utility'], 'A split fell.');
  if (Math.max(...changes) <= tolerance) return tally.verdict(['utility'], 'Neither split rose.');
  return tally.verdict([], 'Neither split fell, and one rose.');
}
