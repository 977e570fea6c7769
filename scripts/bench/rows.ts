import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { type EntryBatch, faultsIn } from '../stage/entry-batch.ts';
import { atMost, type Figure } from './figure.ts';

/** By the application's own database. */
export const faultFigures = (batch: EntryBatch): Figure[] =>
  Object.entries(faultsIn(batch)).map(([fault, count]) => atMost(fault, count, 0, 'rows'));

export const rowFigures = (batch: EntryBatch, { counts }: BatchReport): Figure[] => [
  atMost('rows not verified', batch.rows.length - counts.verified, 0, 'rows'),
  ...faultFigures(batch),
];
