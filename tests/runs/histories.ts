import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/proto-utils';

export const savedHistories = join(import.meta.dirname, 'histories');
export const workflowBundle = { codePath: join(import.meta.dirname, '../../dist/workflows.js') };

/** Every string and payload in a history, as text. */
export function payloadsIn(value): string {
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
  if (typeof value === 'object' && value) return Object.values(value).map(payloadsIn).join('\n');
  return String(value);
}

/** With KEEP_HISTORIES=release, adds this release's histories to those that every later one must replay. */
export function keepHistory(name: string, history): void {
  if (!process.env.KEEP_HISTORIES) return;
  mkdirSync(savedHistories, { recursive: true });
  const json = JSON.stringify(JSON.parse(historyToJSON(history)), (key, value) =>
    typeof value === 'string' ? value.replaceAll(`@${hostname()}`, '@host') : value,
  );
  writeFileSync(join(savedHistories, `${process.env.KEEP_HISTORIES}-${name}.json`), json);
}
