import type { Contest, GateVerdict, Order, Racing } from '../../artifacts-schema/optimize/gate.ts';
import { mean } from '../../artifacts-schema/optimize/sums.ts';
import { type Reading, score, Tally, tolerance } from './tally.ts';

const falsePromotions = 0.05;
const stakes = [0.2, 0.35, 0.5, 0.7, 0.9];
const clearMove = 0.5;
const most = { narrowRounds: 12, wideRounds: 5 };
/** In standard errors. */
const bounds = { promising: 1, fall: 1.65, silentWrong: 1 };

const silentWrong: Reading = (measure) => Number(measure.silentWrong);
const candidate = (tasks: string[]): Order => ({ side: 'candidate', tasks });

/**
 * Bets on the candidate in each fresh pair, at several stakes. If it is no better on the tasks that are paired, the
 * odds are a supermartingale, so by Ville's inequality they reach 1/α with probability at most α, however the tasks were
 * chosen and whenever the race ends. The runs that chose a task are never bet on.
 */
class Wager {
  #wealth = stakes.map(() => 1);

  *pairs(tally: Tally, tasks: string[]): Racing<void> {
    const [ours = [], theirs = []] = yield* tally.run([candidate(tasks), { side: 'incumbent', tasks }]);
    const leads = ours.map((run, index) => run.score - (theirs[index]?.score ?? 0));
    this.#wealth = stakes.map((stake, index) =>
      leads.reduce((wealth, lead) => wealth * (1 + stake * lead), this.#wealth[index] ?? 0),
    );
  }

  get isWon(): boolean {
    return mean(this.#wealth) >= 1 / falsePromotions;
  }

  get isLost(): boolean {
    return mean(this.#wealth) < 0.1;
  }
}

/** In either direction, so that what an edit breaks is weighed against what it mends. */
const moved = (tally: Tally, read = score) =>
  tally.tasks.filter((task) => Math.abs(tally.change([task], read)) >= clearMove);

const unsteady = (tally: Tally) => tally.tasks.filter((task) => tally.noise([task]) > tolerance);

function* screen(tally: Tally): Racing<void> {
  const { predicted, repeats } = tally.contest;
  const again = Array.from({ length: repeats - 1 }, () => candidate(predicted));
  yield* tally.run([candidate(tally.tasks), ...again]);
  const suspects = new Set([...moved(tally), ...moved(tally, silentWrong)]);
  yield* tally.run([candidate([...suspects].filter((task) => tally.runs('candidate', task).length === 1))]);
}

function* race(tally: Tally): Racing<boolean> {
  const wager = new Wager();
  const isOpen = () => !wager.isWon && !wager.isLost;
  const anyRose = () => moved(tally).some((task) => tally.change([task]) > 0);
  const isPromising = () =>
    tally.change(tally.tasks) > bounds.promising * tally.noise(tally.tasks) + tolerance;
  for (let round = 0; round < most.narrowRounds && isOpen() && anyRose(); round++)
    yield* wager.pairs(tally, moved(tally));
  // A gain that is spread thinly moves no one task far.
  for (let round = 0; round < most.wideRounds && isOpen() && isPromising(); round++)
    yield* wager.pairs(tally, unsteady(tally));
  return wager.isWon;
}

/** An edit can mend a few tasks and do a little harm to many, which the race does not look at. */
function* audit(tally: Tally): Racing<void> {
  for (let runs = 1; runs <= tally.contest.repeats; runs++) {
    const tasks = unsteady(tally).filter((task) => tally.runs('candidate', task).length <= runs);
    yield* tally.run([candidate(tasks), { side: 'incumbent', tasks }]);
  }
}

function costRatio(tally: Tally): number {
  const runs = tally.tasks.flatMap((task) => [
    ...tally.runs('candidate', task),
    ...tally.runs('incumbent', task),
  ]);
  const isPriced = runs.every(({ costUsd }) => costUsd !== undefined) && runs.some(({ costUsd }) => costUsd);
  const cost: Reading = ({ costUsd = 0, steps }) => (isPriced ? costUsd : steps);
  return tally.level('candidate', tally.tasks, cost) / tally.level('incumbent', tally.tasks, cost);
}

function refusals(tally: Tally): Partial<Record<GateVerdict['failed'][number], string>> {
  const { validation, costLimit } = tally.contest;
  const fell = tally.change(validation) < -bounds.fall * tally.noise(validation) - tolerance;
  const wrongMore = tally.change(tally.tasks, silentWrong);
  const ratio = costRatio(tally);
  return {
    ...(tally.change(tally.tasks) <= tolerance && { utility: 'The mean of all tasks did not rise.' }),
    ...(fell && { utility: 'Validation fell by more than noise.' }),
    ...(wrongMore > bounds.silentWrong * tally.noise(tally.tasks, silentWrong) + tolerance && {
      silent_wrong: 'More runs said that they were done and scored nothing.',
    }),
    ...(ratio > costLimit && {
      cost: `A rollout cost ${ratio.toFixed(2)} times as much, and the limit is ${costLimit}.`,
    }),
  };
}

/** Runs every task once, runs again those that moved, and decides on fresh pairs of candidate and incumbent. */
export function* racingGate(contest: Contest): Racing<GateVerdict> {
  const tally = new Tally(contest);
  yield* screen(tally);
  const won = yield* race(tally);
  if (won) yield* audit(tally);
  const faults = { ...(!won && { utility: 'Fresh pairs of runs showed no gain.' }), ...refusals(tally) };
  const reason = Object.values(faults).join(' ') || 'It won on fresh pairs of runs.';
  return tally.verdict(Object.keys(faults) as GateVerdict['failed'], reason);
}
