import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRows } from '../../activities/batch/files/read-rows.ts';
import { writeResults } from '../../activities/batch/files/write-results.ts';
import type { Figure } from './figure.ts';

const size = 100_000;
const header = ['number', 'customer', 'amount', 'due', 'note'];

async function timed(name: string, work: () => Promise<unknown>): Promise<Figure> {
  const started = performance.now();
  await work();
  const value = (performance.now() - started) / 1000;
  return { name, value, unit: 's', goal: 'under 10 s', met: value < 10 };
}

export default async function measure(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), 'reprise-bench-'));
  const rows = Array.from({ length: size }, (_, index) => ({
    cells: [
      `INV-${index}`,
      `Customer ${index % 997}`,
      (index / 7).toFixed(2),
      '2027-01-02',
      'Net 30, by post',
    ],
    outcome: 'pending',
    reason: '',
    outputs: {},
  }));
  const figures: Figure[] = [];
  try {
    for (const format of ['CSV', 'XLSX']) {
      const path = join(folder, `rows.${format}`);
      const read = async () => {
        const file = await readRows(path, { required: header });
        if (file.rows.length !== size || file.problems.length > 0) throw new Error('The rows were misread.');
      };
      figures.push(await timed(`Write ${size} results as ${format}`, () => writeResults(path, header, rows)));
      figures.push(await timed(`Read and check ${size} rows of ${format}`, read));
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  return figures;
}
