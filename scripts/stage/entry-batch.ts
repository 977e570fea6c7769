import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EntryForm } from './entry-form.ts';
import { Stage } from './stage.ts';

export type EntryBatch = {
  stage: Stage;
  form: EntryForm;
  home: string;
  rows: string[][];
  command: string[];
  /** Cuts the file, and `rows`, down to the first so many. */
  keepRows: (count: number) => void;
};
type Setting = { homeIn?: string; env?: NodeJS.ProcessEnv; fieldCount?: number };

const allFields = ['reference', 'customer', 'street', 'city', 'amount'];
const demonstrated = ['DEMO-1', 'Ada Byron', 'Mill Lane', 'Leeds', '125'];

/** How many rows a benchmark enters, unless BENCH_ROWS says otherwise. */
const rowCount = () => Number(process.env.BENCH_ROWS ?? 500);

/** Teaches a form of up to five fields in a home of its own, and gives `trial` a batch command for it. */
export async function withEntryBatch<T>(
  trial: (batch: EntryBatch) => Promise<T>,
  { homeIn, env, fieldCount }: Setting = {},
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const [home, file] = [join(homeIn ?? folder, 'home'), join(folder, 'rows.csv')];
  const stage = new Stage('bench', { ...process.env, ...env, REPRISE_HOME: home });
  const fields = allFields.slice(0, fieldCount);
  const form = new EntryForm(join(folder, 'form'), fields);
  const rows = Array.from({ length: rowCount() }, (_, at) =>
    [
      `INV-${String(at).padStart(5, '0')}`,
      `Customer ${at % 37}`,
      `${at % 90} High Street`,
      ['York', 'Zürich', 'Bath'][at % 3] ?? '',
      `${at}.50`,
    ].slice(0, fieldCount),
  );
  function keepRows(count: number): void {
    rows.length = count;
    writeFileSync(file, [fields, ...rows].join('\n'));
  }
  keepRows(rows.length);
  try {
    await stage.open();
    await form.teach(
      stage,
      'entry',
      demonstrated.slice(0, fieldCount),
      fields.flatMap((name, at) => ['--param', `${name}=${demonstrated[at]}`]),
    );
    return await trial({
      stage,
      form,
      home,
      rows,
      keepRows,
      command: ['batch', 'entry', file, '--key', 'reference', '--target', stage.target],
    });
  } finally {
    await stage.reprise(['down']);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Compares the application's own database with the rows. */
export function faultsIn({ form, rows }: EntryBatch): { duplicates: number; wrong: number; lost: number } {
  const entered = form.entries().slice(1).map(String);
  const [wanted, found] = [new Set(rows.map(String)), new Set(entered)];
  return {
    duplicates: entered.length - found.size,
    wrong: found.difference(wanted).size,
    lost: wanted.difference(found).size,
  };
}
