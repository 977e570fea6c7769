import {
  type BatchPlan,
  type BatchProgress,
  type BatchState,
  type PlannedRow,
  RowOutcome,
  type RowResult,
} from '../../artifacts-schema/batch.ts';
import { inOrder } from '../../artifacts-schema/in-order.ts';
import type { Receipt } from '../../artifacts-schema/receipt.ts';
import type { Wait } from '../../artifacts-schema/run.ts';
import type { Records } from '../run/records.ts';
import { attemptsAt } from './attempts.ts';

const timedRows = 25;
const pending: RowResult = { outcome: 'pending', reason: '', outputs: {} };

const resultOf = ({ outcome, reason, runId, outputs }: Receipt): RowResult => ({
  outcome,
  reason,
  runId,
  outputs,
});

/** What has become of a batch's rows, as the receipts in the store tell it. */
export class Tally {
  readonly plan: BatchPlan;
  readonly toEnter: PlannedRow[];
  /** One thing at a time, so that an older look or results file cannot replace a newer. */
  readonly alone = inOrder();
  readonly #records: Records;
  readonly #ended = new Map<PlannedRow, RowResult>();
  #unfinished = new Map<PlannedRow, RowResult>();
  #firstUnfinished = 0;
  #durationsMs: number[] = [];
  #waits: Wait[] = [];

  constructor(records: Records, plan: BatchPlan) {
    this.#records = records;
    this.plan = plan;
    this.toEnter = plan.rows.filter(({ settled }) => !settled);
  }

  #resultFor(row: PlannedRow): RowResult {
    return row.settled ?? this.#ended.get(row) ?? this.#unfinished.get(row) ?? pending;
  }

  /** One for each row of the file, in its order. The rows of a group share a result. */
  fileRows(): (RowResult & Pick<PlannedRow, 'number' | 'cells'>)[] {
    return this.plan.rows
      .flatMap((row) =>
        [row, ...(row.grouped ?? [])].map(({ number, cells }) => ({
          number,
          cells,
          ...this.#resultFor(row),
        })),
      )
      .toSorted((a, b) => a.number - b.number);
  }

  refresh(): Promise<void> {
    return this.alone(() => this.#look());
  }

  progress({ status, pause }: BatchState): BatchProgress {
    const { batchId, name, rows, lanes, pauseAfter } = this.plan;
    const counts = Object.fromEntries(
      RowOutcome.options.map((outcome) => [outcome, 0]),
    ) as BatchProgress['counts'];
    for (const row of rows) counts[this.#resultFor(row).outcome]++;
    const [toEnter, ended] = [this.toEnter.length, this.#ended.size];
    // The median, since a row that was paused says nothing about the next.
    const typicalMs = this.#durationsMs.toSorted((a, b) => a - b)[this.#durationsMs.length >> 1];
    const remainingMs = typicalMs && Math.round((typicalMs * (toEnter - ended)) / lanes.length);
    const failing: Wait = {
      kind: 'person',
      message: `${pauseAfter} rows failed one after another. See "reprise runs".`,
    };
    return {
      batchId,
      name,
      status,
      counts,
      toEnter,
      ended,
      remainingMs,
      waits: pause ? [failing] : this.#waits,
    };
  }

  /** Rows are handed out in order, so it looks no further than one unstarted row for each desktop. */
  async #look(): Promise<void> {
    const unfinished = new Map<PlannedRow, RowResult>();
    const waits: Wait[] = [];
    for (let index = this.#firstUnfinished, unstarted = 0; unstarted < this.plan.lanes.length; index++) {
      const row = this.toEnter[index];
      if (!row) break;
      const attempts = this.#ended.has(row)
        ? undefined
        : await attemptsAt(this.#records, this.plan.batchId, row.number);
      if (attempts?.status === 'ended') this.#end(row, attempts.receipt);
      else if (attempts?.status === 'open') {
        const { request, standing } = attempts.log;
        unfinished.set(row, { ...pending, reason: 'It is being entered.', runId: request.runId });
        if (standing.wait) waits.push(standing.wait);
      } else if (attempts?.failed) unfinished.set(row, resultOf(attempts.failed));
      else if (attempts) unstarted++;
      if (index === this.#firstUnfinished && this.#ended.has(row)) this.#firstUnfinished++;
    }
    [this.#unfinished, this.#waits] = [unfinished, waits];
  }

  #end(row: PlannedRow, receipt: Receipt): void {
    this.#ended.set(row, resultOf(receipt));
    this.#durationsMs = [...this.#durationsMs, receipt.durationMs].slice(-timedRows);
  }
}
