import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import type { RowSource } from '../../artifacts-schema/run.ts';
import type { Values } from '../../artifacts-schema/template.ts';

/** A ledger entry, or a demonstration, which has no run. */
export type Entered = Pick<LedgerEntry, 'state' | 'values' | 'outputs' | 'row' | 'at'> & { runId?: string };

export type Candidate = { values: Values; source: RowSource };

/** `column` is named as in a `RowSource`. `parameter` is the one that the column fills, if any. */
export type Key = { column: string; parameter?: string };

/** `ambiguous`: it looks the same, but it came from another table, so it may be a second order and not an overlap. */
export type Match = { entry: Entered; ambiguous: boolean };

const own = (record: Record<string, string> | undefined, name: string | undefined) =>
  record && name !== undefined && Object.hasOwn(record, name) ? record[name] : undefined;

export const plainKey = (cell: string): string => cell.trim().normalize();

function keyOf({ column, parameter }: Key, values: Values, row?: RowSource): string | undefined {
  const cell = own(row?.cells, column) ?? own(values, parameter);
  return cell && plainKey(cell);
}

/** An entry in doubt outranks the others, and otherwise the latest counts. */
const decisive = (entries: Entered[] = []) =>
  entries.find(({ state }) => state === 'uncertain') ?? entries.at(-1);

const cellsPrint = (row?: RowSource) =>
  row && JSON.stringify(Object.entries(row.cells).toSorted(([a], [b]) => (a < b ? -1 : 1)));

/** Hands out each entry once, so that a second identical row is not taken for the first. */
class Pool {
  readonly #taken = new Set<Entered>();
  readonly #indexes: {
    print: (candidate: Candidate) => string | undefined;
    queues: Map<string | undefined, Entered[]>;
  }[];

  /** Revisions differ in their parameters, so values are compared on those that both sides have. */
  constructor(entries: Entered[], parameters: string[]) {
    const newestFirst = entries.toReversed();
    const sharedBy = ({ values }: Entered) => parameters.filter((name) => Object.hasOwn(values, name));
    const byValues = [...Map.groupBy(newestFirst, (entry) => sharedBy(entry).join()).entries()].flatMap(
      ([joined, group]) => {
        const print = ({ values }: { values: Values }) =>
          JSON.stringify(joined.split(',').map((name) => values[name]));
        return joined ? [{ print, queues: Map.groupBy(group, print) }] : [];
      },
    );
    const byCells = Map.groupBy(newestFirst, ({ row }) => cellsPrint(row));
    this.#indexes = [{ print: ({ source }) => cellsPrint(source), queues: byCells }, ...byValues];
  }

  take(candidate: Candidate): Entered | undefined {
    for (const { print, queues } of this.#indexes) {
      const queue = queues.get(print(candidate)) ?? [];
      for (let entry = queue.pop(); entry; entry = queue.pop()) {
        if (this.#taken.has(entry)) continue;
        this.#taken.add(entry);
        return entry;
      }
    }
    return undefined;
  }
}

/** For each row, the entry that says it was entered before. `entries` are oldest first. */
export function matchEarlier(
  rows: Candidate[],
  table: Hash,
  entries: Entered[],
  key?: Key,
): (Match | undefined)[] {
  const keyed = Map.groupBy(entries, ({ values, row }) => key && keyOf(key, values, row));
  const keyless = keyed.get(undefined) ?? [];
  const sameTable = Map.groupBy(keyless, ({ row }) => (row?.table === table ? row.number : undefined));
  const elsewhere = sameTable.get(undefined) ?? [];
  const parameters = Object.keys(rows[0]?.values ?? {});
  const poolOf = (wanted: (entry: Entered) => boolean) => new Pool(elsewhere.filter(wanted), parameters);
  const doubtful = poolOf(({ state }) => state === 'uncertain');
  const isWholeRun = ({ row, values }: Entered) =>
    !row && parameters.every((name) => Object.hasOwn(values, name));
  const single = poolOf((entry) => entry.state === 'entered' && isWholeRun(entry));
  const alike = poolOf((entry) => entry.state === 'entered' && !isWholeRun(entry));

  return rows.map((candidate) => {
    const { values, source } = candidate;
    const sure =
      decisive(key && keyed.get(keyOf(key, values, source))) ??
      decisive(sameTable.get(source.number)) ??
      doubtful.take(candidate) ??
      single.take(candidate);
    const entry = sure ?? alike.take(candidate);
    return entry && { entry, ambiguous: !sure };
  });
}
