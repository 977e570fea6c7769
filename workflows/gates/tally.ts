import type { Contest, GateVerdict, Measure, Order, Racing } from '../../artifacts-schema/optimize/gate.ts';
import { mean, sum } from '../../artifacts-schema/optimize/sums.ts';

export type Reading = (measure: Measure) => number;

export const tolerance = 1e-12;
export const score: Reading = (measure) => measure.score;

/** Every run of the candidate and of the incumbent, by task. */
export class Tally {
  readonly contest: Contest;
  readonly tasks: string[];
  readonly #runs: Record<Order['side'], Map<string, Measure[]>>;

  constructor(contest: Contest) {
    this.contest = contest;
    this.tasks = [...contest.search, ...contest.validation];
    this.#runs = { candidate: new Map(), incumbent: new Map(contest.baseline) };
  }

  *run(orders: Order[]): Racing<Measure[][]> {
    const wanted = orders.filter(({ tasks }) => tasks.length > 0);
    const results = wanted.length > 0 ? yield wanted : [];
    for (const [order, { side, tasks }] of wanted.entries())
      for (const [index, task] of tasks.entries())
        this.#runs[side].set(task, [...this.runs(side, task), results[order]?.[index] as Measure]);
    return results;
  }

  runs(side: Order['side'], task: string): Measure[] {
    return this.#runs[side].get(task) ?? [];
  }

  /** The mean of task means. */
  level(side: Order['side'], tasks: string[], read: Reading): number {
    return mean(tasks.map((task) => mean(this.runs(side, task).map(read))));
  }

  change(tasks: string[], read = score): number {
    return this.level('candidate', tasks, read) - this.level('incumbent', tasks, read);
  }

  /** The standard error of `change` if the two harnesses were the same. */
  noise(tasks: string[], read = score): number {
    const variances = tasks.map((task) => {
      const [ours, theirs] = [this.runs('candidate', task), this.runs('incumbent', task)];
      const values = [...ours, ...theirs].map(read);
      const centre = mean(values);
      const variance = sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
      return variance * (1 / ours.length + 1 / theirs.length);
    });
    return Math.sqrt(sum(variances)) / tasks.length;
  }

  verdict(failed: GateVerdict['failed'], reason: string): GateVerdict {
    const { search, validation } = this.contest;
    const changes = search
      .map((task) => ({ task, delta: this.change([task]) }))
      .filter(({ delta }) => Math.abs(delta) > tolerance)
      .toSorted((a, b) => a.delta - b.delta);
    return {
      failed,
      reason,
      searchDelta: this.change(search),
      validationDelta: this.change(validation),
      searchChanges: changes.filter((_, index) => index < 10 || index >= changes.length - 10),
    };
  }
}
