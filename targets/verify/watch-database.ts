import type { DatabaseSync } from 'node:sqlite';
import type { RowChange } from '../../artifacts-schema/watch.ts';
import { readDatabase } from './database.ts';
import { keyedDifference } from './difference.ts';
import { whenNotBusy } from './persist.ts';
import { Table } from './table.ts';

const maxRows = 3_000_000;
const maxChangedRows = 1000;

/** Every row as text, by table and key. It stays in memory. */
export type DatabaseSnapshot = Map<string, Map<string, string>>;

function snapshotOf(tables: Table[]): DatabaseSnapshot {
  const total = tables.reduce((sum, table) => sum + Number(table.scalar('count(*)')), 0);
  if (total > maxRows) throw new Error(`it has more than the limit of ${maxRows} rows`);
  return new Map(
    tables.map((table) => [table.name, new Map(table.select().map(({ key, text }) => [key, text]))]),
  );
}

const tablesIn = (database: DatabaseSync) => [...Table.allIn(database).values()];

export const snapshotDatabase = (path: string): Promise<DatabaseSnapshot> =>
  whenNotBusy(() => readDatabase(path, (database) => snapshotOf(tablesIn(database))));

function changesIn(table: Table, before = new Map<string, string>(), after = new Map<string, string>()) {
  const changes = keyedDifference(before, after);
  if (changes.length > maxChangedRows) {
    throw new Error(`more than the limit of ${maxChangedRows} rows of ${table.name} changed`);
  }
  const numbered = table.links
    .filter((link) => link.to === link.table.numberedBy)
    .map(({ column }) => column);
  const ids = table.numberedBy === undefined ? numbered : [table.numberedBy, ...numbered];
  return changes.map(({ key, change }): RowChange => ({
    table: table.name,
    change,
    ids,
    ...(change !== 'new' && { before: table.rowOf(before.get(key) ?? '[]') }),
    ...(change !== 'deleted' && { after: table.rowOf(after.get(key) ?? '[]') }),
  }));
}

export const rowChanges = (path: string, before: DatabaseSnapshot = new Map()): Promise<RowChange[]> =>
  whenNotBusy(() =>
    readDatabase(path, (database) => {
      const tables = tablesIn(database);
      const after = snapshotOf(tables);
      return tables.flatMap((table) => changesIn(table, before.get(table.name), after.get(table.name)));
    }),
  );
