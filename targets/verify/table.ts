import { hash } from 'node:crypto';
import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import type { Row } from '../../artifacts-schema/watch.ts';
import { cellOf, parseExactly } from './json-rows.ts';

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A column that points at a row of another table. */
export type Link = { column: string; table: Table; to: string };

/** A row as JSON text, which is quick to compare, under a key that says nothing about its content. */
export type Stored = { key: string; rowid: string; text: string };

type Column = { name: string; type: string; pk: number };
type ForeignKey = { id: number; from: string; table: string; to: string | null };

// Comparing only the length of a large blob spares reading it.
const cellSql = (column: string) =>
  `iif(typeof(${column}) = 'blob', iif(length(${column}) > 256, length(${column}) || ' bytes', hex(${column})), ${column})`;
const listSql = (columns: string[]) => `json_array(${columns.map(quoted).map(cellSql).join(', ')})`;

export class Table {
  readonly name: string;
  readonly hasRowid: boolean;
  readonly columns: string[];
  /** The INTEGER PRIMARY KEY, if it has one. */
  readonly numberedBy?: string;
  readonly #primaryKey: string[];
  readonly #database: DatabaseSync;
  readonly #tables: Map<string, Table>;
  #links?: Link[];

  /** Every ordinary table, by name. */
  static allIn(database: DatabaseSync): Map<string, Table> {
    const tables = new Map<string, Table>();
    const sql = `SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name`;
    for (const { name, wr } of database.prepare(sql).all() as { name: string; wr: number }[]) {
      tables.set(name, new Table(database, name, wr === 0, tables));
    }
    return tables;
  }

  private constructor(database: DatabaseSync, name: string, hasRowid: boolean, tables: Map<string, Table>) {
    const columns = database.prepare('SELECT name, type, pk FROM pragma_table_info(?)').all(name) as Column[];
    const key = columns.filter(({ pk }) => pk > 0);
    this.name = name;
    this.hasRowid = hasRowid;
    this.columns = columns.map((column) => column.name);
    this.#primaryKey = key.map((column) => column.name);
    if (hasRowid && key.length === 1 && /^integer$/i.test(key[0]?.type ?? '')) this.numberedBy = key[0]?.name;
    this.#database = database;
    this.#tables = tables;
  }

  /** One value, such as `count(*)`, as text. */
  scalar(expression: string, rest = ''): string | undefined {
    const sql = `SELECT CAST(${expression} AS TEXT) AS value FROM ${quoted(this.name)} ${rest}`;
    return this.#database.prepare(sql).get()?.value as string | undefined;
  }

  select(rest = '', parameters: SQLInputValue[] = []): Stored[] {
    const byRowid = this.numberedBy !== undefined || this.#primaryKey.length === 0;
    const sql = `SELECT ${this.hasRowid ? 'CAST(_rowid_ AS TEXT)' : `''`} AS rowid, ${listSql(this.columns)} AS text,
      ${byRowid ? `''` : listSql(this.#primaryKey)} AS key FROM ${quoted(this.name)} ${rest}`;
    const rows = this.#database.prepare(sql).all(...parameters) as Stored[];
    for (const row of rows) row.key = byRowid ? row.rowid : hash('sha256', row.key, 'base64').slice(0, 12);
    return rows;
  }

  /** Stands for all the rows between two rowids, and takes a fraction of the time that reading them does. */
  digestOf(first: string, last: string): string {
    const all = `group_concat(_rowid_ || ${listSql(this.columns)}, '')`;
    return hash(
      'sha256',
      this.scalar(all, `WHERE _rowid_ BETWEEN ${BigInt(first)} AND ${BigInt(last)}`) ?? '',
    );
  }

  /** The row's own columns, then those of each row that it points at, as `link.column`. */
  rowOf(text: string, followLinks = true): Row {
    const cells = parseExactly(text) as (string | number | null)[];
    const linked = (followLinks ? this.links : []).flatMap(({ column, table, to }) => {
      const id = cells[this.columns.indexOf(column)] ?? null;
      const [target] = table.select(`WHERE ${quoted(to)} = ? LIMIT 1`, [id]);
      return target ? table.#fieldsOf(target.text, `${column}.`) : [];
    });
    return Object.fromEntries([...this.#fieldsOf(text, ''), ...linked]);
  }

  #fieldsOf(text: string, prefix: string): [string, string | number][] {
    const cells = parseExactly(text) as unknown[];
    return this.columns.map((column, index) => [prefix + column, cellOf(cells[index])]);
  }

  /** Declared foreign keys, and columns such as `customer_id` beside a table `customers`. */
  get links(): Link[] {
    if (this.#links) return this.#links;
    const keys = this.#database
      .prepare('SELECT * FROM pragma_foreign_key_list(?)')
      .all(this.name) as ForeignKey[];
    const simple = keys.filter((key) => keys.every((other) => other === key || other.id !== key.id));
    return (this.#links = this.columns.flatMap((column) => {
      const declared = simple.find(({ from }) => from === column);
      const table = this.#tableNamed(declared ? [declared.table] : tablesImpliedBy(column));
      const to = declared?.to ?? (table && table.#primaryKey.length === 1 ? table.#primaryKey[0] : undefined);
      return table && to && (declared || table !== this) ? [{ column, table, to }] : [];
    }));
  }

  #tableNamed(names: string[]): Table | undefined {
    const wanted = names.map((name) => name.toLowerCase());
    return [...this.#tables.values()].find(({ name }) => wanted.includes(name.toLowerCase()));
  }
}

function tablesImpliedBy(column: string): string[] {
  const [, stem] = /^(.+?)(?:_id|_ID|Id|ID)$/.exec(column) ?? [];
  return stem ? [stem, `${stem}s`, `${stem}es`, stem.replace(/y$/, 'ies')] : [];
}
