import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { DataVerifier } from '../../artifacts-schema/verifier.ts';
import { verifyHandlers } from '../../targets/verify/handlers.ts';
import { type Figure, median } from './figure.ts';

type Task = { verifier: DataVerifier; write: (name: string) => void };

const trials = 15;
const smallGoalMs = 15;

function folderOf(path: string, size: number): Task {
  mkdirSync(path);
  const write = (name: string) => writeFileSync(join(path, `${name}.txt`), name);
  for (let index = 0; index < size; index++) write(`old-${index}`);
  const files = [{ change: 'written' as const, name: '${name}.txt', holds: '${name}' }];
  return { verifier: { kind: 'file', path, files }, write };
}

function tableOf(path: string, size: number): Task {
  const write = (name: string) => {
    const database = new DatabaseSync(path);
    database.prepare('INSERT INTO orders (name) VALUES (?)').run(name);
    database.close();
  };
  const database = new DatabaseSync(path);
  database.exec(`CREATE TABLE orders (id INTEGER PRIMARY KEY, name TEXT, price REAL, created TEXT);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${size})
    INSERT INTO orders SELECT i, 'Customer ' || i, i / 7.0, datetime() FROM n`);
  database.close();
  const rows = [{ change: 'new' as const, table: 'orders', holds: [{ field: 'name', is: '${name}' }] }];
  return { verifier: { kind: 'sqlite', path, rows }, write };
}

/** The baseline and the judgement together, without the write between them. */
async function timeOf({ verifier, write }: Task, name: string): Promise<number> {
  const request = { verifiers: [verifier], values: { name }, secrets: [] };
  const context = { signal: new AbortController().signal, emit() {} };
  const started = performance.now();
  const taken = await verifyHandlers.baseline(request, context);
  const baselineMs = performance.now() - started;
  if (taken.status === 'halted') throw new Error(taken.reason);
  write(name);
  const written = performance.now();
  const [check] = (await verifyHandlers.judge({ ...request, baseline: taken.baseline }, context)).checks;
  if (check?.verdict !== 'confirmed') throw new Error(check?.reason);
  return baselineMs + performance.now() - written;
}

export default async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const cases = [
    ...[10, 10_000].map((size) => ({ size, things: 'files', make: folderOf })),
    ...[100, 10_000, 1_000_000].map((size) => ({ size, things: 'rows', make: tableOf })),
  ];
  const figures: Figure[] = [];
  try {
    for (const { size, things, make } of cases) {
      const task = make(join(folder, `${size}-${things}`), size);
      const times: number[] = [];
      for (let trial = 0; trial < trials; trial++) times.push(await timeOf(task, `new-${trial}`));
      const value = median(times);
      const goal = size <= 100 && { goal: `under ${smallGoalMs} ms`, met: value < smallGoalMs };
      figures.push({ name: `Baseline and judgement among ${size} ${things}`, value, unit: 'ms', ...goal });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return figures;
}
