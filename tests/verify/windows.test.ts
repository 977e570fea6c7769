import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { bundleForWindows, startWineDesktop, windowsNode, windowsPathOf } from '../support/wine.ts';

let desktop;
let seen;
beforeAll(async () => {
  desktop = await startWineDesktop();
  const program = await bundleForWindows(join(import.meta.dirname, 'on-windows.ts'), desktop.folder);
  const report = join(desktop.folder, 'seen.json');
  const { status, stderr } = spawnSync(windowsNode, [program, windowsPathOf(report)], {
    env: desktop.env,
    timeout: 100_000,
  });
  if (status !== 0) throw new Error(stderr.toString());
  seen = JSON.parse(readFileSync(report, 'utf8'));
}, 180_000);
afterAll(() => desktop?.stop());

test('files and open databases are watched and verified on Windows, with no warning', () => {
  const verdicts = ['file refuted', 'sqlite refuted', 'file confirmed', 'sqlite confirmed'];
  expect(seen).toMatchObject({ rollback: verdicts, wal: verdicts, warnings: [] });
});

test('results go beside a locked file until it is closed', () => {
  expect(seen.results).toEqual({
    whileOpen: ['out (while open).csv', true, 2],
    afterwards: ['out.csv', true, 1],
  });
});
