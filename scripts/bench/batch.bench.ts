import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { withEntryBatch } from '../stage/entry-batch.ts';
import { atMost, type Figure } from './figure.ts';
import { rowFigures } from './rows.ts';

const goalMsPerRow = 1200;

export default (): Promise<Figure[]> =>
  withEntryBatch(async (batch) => {
    const { stage, rows, command } = batch;
    const began = performance.now();
    const report = JSON.parse((await stage.reprise([...command, '--json'])).stdout) as BatchReport;
    const minutes = (performance.now() - began) / 60_000;
    const { steps } = await stage.json<{ steps: number }>('receipt', report.rows[0]?.runId ?? '');
    return [
      atMost(`${rows.length} rows of ${steps} steps`, minutes, (rows.length * goalMsPerRow) / 60_000, 'min'),
      ...rowFigures(batch, report),
    ];
  });
