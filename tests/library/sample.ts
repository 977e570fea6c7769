import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const sample = join(import.meta.dirname, '../fixtures/packs/invoice');
export const sampleYaml = readFileSync(join(sample, 'pack.yaml'), 'utf8');

/** A copy of the sample pack under `parent`, with its YAML changed. */
export function variantIn(parent: string, change: (yaml: string) => string | Buffer = (yaml) => yaml) {
  const folder = mkdtempSync(join(parent, 'pack-'));
  cpSync(sample, folder, { recursive: true });
  writeFileSync(join(folder, 'pack.yaml'), change(sampleYaml));
  return folder;
}

export const lineOf = (text: string) => sampleYaml.split('\n').findIndex((line) => line.includes(text)) + 1;
