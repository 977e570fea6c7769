import type { SQLInputValue } from 'node:sqlite';
import { amountOf, fitsRow, hasWildcards } from '../../artifacts-schema/comparison/values.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';
import type { Field } from '../../artifacts-schema/verifier.ts';
import type { Row } from '../../artifacts-schema/watch.ts';
import { quoted, type Stored, type Table } from './table.ts';

/** The SQL that tests a field against two parameters. Throws for a field that the table does not have. */
export function conditionOn(table: Table, field: string): string {
  const test = (column: string) => `${quoted(column)} COLLATE BINARY IN (?, ?)`;
  if (table.columns.includes(field)) return test(field);
  for (const { column, table: target, to } of table.links) {
    const linked = target.columns.find((name) => field === `${column}.${name}`);
    if (linked)
      return `${quoted(column)} IN (SELECT ${quoted(to)} FROM ${quoted(target.name)} WHERE ${test(linked)})`;
  }
  throw new Error(`${table.name} has no column ${field}`);
}

/** The newest rows that fit. SQLite narrows them down, with an index if there is one. */
export function findRows(
  table: Table,
  fields: Field[],
  values: Values,
  limit: number,
): (Stored & { row: Row })[] {
  const conditions = ['1'];
  const parameters: SQLInputValue[] = [];
  for (const { field, is, hundredths } of fields) {
    const value = hasWildcards(is) || hundredths ? '' : fill(is, values);
    if (field === undefined || value === '' || value.includes('\n')) continue;
    conditions.push(conditionOn(table, fill(field, values)));
    parameters.push(value, amountOf(value) ?? value);
  }
  const order = table.hasRowid ? `ORDER BY _rowid_ DESC LIMIT ${limit}` : '';
  return table
    .select(`WHERE ${conditions.join(' AND ')} ${order}`, parameters)
    .map((stored) => ({ ...stored, row: table.rowOf(stored.text, fields.length > 0) }))
    .filter(({ row }) => fitsRow(fields, values, row));
}
