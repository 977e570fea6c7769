import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { type EntryBatch, withEntryBatch } from '../stage/entry-batch.ts';
import type { Figure } from './figure.ts';
import { growthDuring } from './growth.ts';
import { rowFigures } from './rows.ts';

// A form of one field: what could grow with a batch's length is paid for by the row, and not by the step.

async function trial(batch: EntryBatch): Promise<Figure[]> {
  const { stage, form, command } = batch;
  const done = () => form.count() - 1;
  const { result, figures } = await growthDuring(stage, { item: 'row', done }, () =>
    stage.reprise([...command, '--json']),
  );
  return [
    { name: 'entered', value: done(), unit: 'rows' },
    ...rowFigures(batch, JSON.parse(result.stdout) as BatchReport),
    ...figures,
  ];
}

export default (): Promise<Figure[]> => withEntryBatch(trial, { fieldCount: 1 });
