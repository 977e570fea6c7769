import type { BatchPlan, PlannedRow } from '../../artifacts-schema/batch.ts';
import type { RowSource } from '../../artifacts-schema/run.ts';
import { plainName } from './files/columns.ts';

/** What the ledger calls each column, so that another export's "Order No." is this one's "order_no". */
export function ledgerColumns(header: string[]): string[] {
  const plain = header.map(plainName);
  return plain.map((name, at) =>
    plain.indexOf(name) === plain.lastIndexOf(name) ? name : `${name} ${at + 1}`,
  );
}

export function sourcesIn({
  table,
  header,
}: Pick<BatchPlan, 'table' | 'header'>): (row: PlannedRow) => RowSource {
  const columns = ledgerColumns(header);
  return ({ number, cells }) => ({
    table,
    number,
    cells: Object.fromEntries(columns.map((column, at) => [column, cells[at] ?? ''])),
  });
}
