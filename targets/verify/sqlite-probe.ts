import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { compareRows, type SeenRow, unnamedColumns } from '../../artifacts-schema/comparison/rows.ts';
import { hasWildcards, matchesAny, type Scope } from '../../artifacts-schema/comparison/values.ts';
import { fill } from '../../artifacts-schema/template.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { ExpectedRow, SqliteVerifier } from '../../artifacts-schema/verifier.ts';
import { readDatabase } from './database.ts';
import { keyedDifference } from './difference.ts';
import type { Probe } from './probe.ts';
import { conditionOn, findRows } from './row-search.ts';
import { type Stored, Table } from './table.ts';

const defaultCompareRows = 10_000;

/** Of a large table, the rows from one rowid on are compared, with the older ones that the run should touch. */
const Reach = z.object({ from: z.string(), also: z.array(z.string()) });

/** The last `count` of the rows that were noted. Most runs only add rows, and then these need not be read again. */
const Stretch = z.object({ first: z.string(), last: z.string(), count: z.int(), digest: z.string() });

const NotedTable = z.object({
  name: z.string(),
  reach: Reach.optional(),
  stretch: Stretch.optional(),
  keys: z.array(z.string()),
  sums: z.array(z.number()),
  /** How many rows are out of reach. */
  others: z.int(),
});
type NotedTable = z.infer<typeof NotedTable>;

const Noted = z.object({
  tables: z.array(NotedTable),
  /** For each expected row, by the key of each row that fits `where`, a checksum of the columns that it must keep. */
  candidates: z.array(z.record(z.string(), z.number())),
});
type Noted = z.infer<typeof Noted>;

const leastRowid = String(-(2n ** 63n));

/** The rows within reach, less a stretch that is known to be `unchanged`. */
function rowsIn(
  table: Table,
  reach?: z.infer<typeof Reach>,
  unchanged?: z.infer<typeof Stretch>,
): { rows: Stored[]; others: number } {
  const later = unchanged && table.select('WHERE _rowid_ > ?', [BigInt(unchanged.last)]);
  if (!reach) return { rows: later ?? table.select(), others: 0 };
  const from = BigInt(reach.from);
  const older = JSON.stringify(reach.also.filter((rowid) => BigInt(rowid) < from));
  const rows = [
    ...table.select('WHERE _rowid_ IN (SELECT value FROM json_each(?))', [older]),
    ...(later ?? table.select('WHERE _rowid_ >= ?', [from])),
  ];
  return { rows, others: Number(table.scalar('count(*)')) - rows.length - (unchanged?.count ?? 0) };
}

function stretchFrom(table: Table, first = leastRowid): z.infer<typeof Stretch> | undefined {
  const last = table.hasRowid ? table.scalar('_rowid_', 'ORDER BY _rowid_ DESC LIMIT 1') : undefined;
  if (last === undefined) return undefined;
  const count = Number(table.scalar('count(*)', `WHERE _rowid_ >= ${first}`));
  return { first, last, count, digest: table.digestOf(first, last) };
}

function unchangedIn(table: Table | undefined, stretch: NotedTable['stretch']): NotedTable['stretch'] {
  const holds = stretch && table?.hasRowid && table.digestOf(stretch.first, stretch.last) === stretch.digest;
  return holds ? stretch : undefined;
}

export class SqliteProbe implements Probe {
  readonly subject: string;
  readonly #verifier: SqliteVerifier;
  readonly #scope: Scope;
  readonly #limit: number;

  constructor(verifier: SqliteVerifier, scope: Scope) {
    this.subject = fill(verifier.path, scope.values);
    this.#verifier = verifier;
    this.#scope = scope;
    this.#limit = verifier.compareRows ?? defaultCompareRows;
  }

  note(): Noted {
    return this.#read((tables) => {
      const targets = this.#verifier.rows.map((expected) => this.#targetsOf(expected, tables));
      const rowidsIn = (table: Table) => targets.flatMap((of) => (of.table === table ? of.rowids : []));
      return {
        tables: [...tables.values()].map((table) => this.#noteTable(table, rowidsIn(table))),
        candidates: targets.map(({ candidates }) => candidates),
      };
    });
  }

  judge(state: unknown): Finding {
    const noted = Noted.parse(state);
    const seen = this.#read((tables) => {
      const names = new Set([...noted.tables.map(({ name }) => name), ...tables.keys()]);
      return [...names].flatMap((name) => this.#changesIn(name, tables.get(name), noted));
    });
    const finding = compareRows(this.#verifier, this.#scope, seen);
    const large = noted.tables.filter(({ reach }) => reach).map(({ name }) => name);
    if (finding.verdict !== 'confirmed' || large.length === 0) return finding;
    const caveat = `Rows of ${large.join(', ')} before the newest ${this.#limit} were only counted.`;
    return { ...finding, reason: `${finding.reason} ${caveat}` };
  }

  #read<T>(read: (tables: Map<string, Table>) => T): T {
    const isChecked = ([name]: [string, Table]) =>
      !matchesAny(this.#verifier.ignore, this.#scope.values, name);
    return readDatabase(this.subject, (database) =>
      read(new Map([...Table.allIn(database)].filter(isChecked))),
    );
  }

  /** The rows that an expectation could be about. */
  #targetsOf(expected: ExpectedRow, tables: Map<string, Table>) {
    const { values } = this.#scope;
    const { where = [], holds = [] } = expected;
    const table = tables.get(fill(expected.table, values));
    if (!table) return { table, rowids: [], candidates: {} };
    for (const { field } of [...where, ...holds]) if (field) conditionOn(table, fill(field, values));
    if (expected.change === 'new') {
      const typed = holds.filter(({ field, is }) => field && field === table.numberedBy && !hasWildcards(is));
      const rowids = typed.map(({ is }) => fill(is, values)).filter((id) => /^\d{1,18}$/.test(id));
      return { table, rowids, candidates: {} };
    }
    const found = findRows(table, where, values, this.#limit);
    const sums = found.map(({ key, row }) => [key, crc32(unnamedColumns(expected, values, row))] as const);
    return { table, rowids: found.map(({ rowid }) => rowid), candidates: Object.fromEntries(sums) };
  }

  #noteTable(table: Table, also: string[]): NotedTable {
    const newestUncompared = `ORDER BY _rowid_ DESC LIMIT 1 OFFSET ${this.#limit}`;
    const from = table.hasRowid ? table.scalar('_rowid_ + 1', newestUncompared) : undefined;
    const reach = from === undefined ? undefined : { from, also };
    const { rows, others } = rowsIn(table, reach);
    const [keys, sums] = [rows.map(({ key }) => key), rows.map(({ text }) => crc32(text))];
    return { name: table.name, reach, stretch: stretchFrom(table, from), keys, sums, others };
  }

  #changesIn(name: string, table: Table | undefined, { tables, candidates }: Noted): SeenRow[] {
    const noted = tables.find((earlier) => earlier.name === name);
    const unchanged = unchangedIn(table, noted?.stretch);
    const { rows, others } = table ? rowsIn(table, noted?.reach, unchanged) : { rows: [], others: 0 };
    const surplus = others - (noted?.others ?? 0);
    if (surplus > 0)
      throw new Error(`${name} gained a row among those that are only counted: raise compareRows`);
    const texts = new Map(rows.map(({ key, text }) => [key, text]));
    const keys = noted?.keys.slice(0, noted.keys.length - (unchanged?.count ?? 0));
    const changes = keyedDifference(
      new Map(keys?.map((key, index) => [key, noted?.sums[index]])),
      new Map(rows.map(({ key, text }) => [key, crc32(text)])),
    );
    if (surplus < 0) changes.push({ key: 'out of reach', change: 'deleted' });
    return changes.map(({ key, change }) => {
      const after = (change !== 'deleted' && table?.rowOf(texts.get(key) ?? '[]')) || {};
      const was: SeenRow['was'] = (expected) => {
        const sum = candidates[this.#verifier.rows.indexOf(expected)]?.[key];
        if (sum === undefined) return 'another row';
        const isKept =
          change === 'deleted' || sum === crc32(unnamedColumns(expected, this.#scope.values, after));
        return isKept ? 'as expected' : 'overwritten';
      };
      return { table: name, change, after, was };
    });
  }
}
