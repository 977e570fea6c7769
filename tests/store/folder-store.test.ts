import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, test } from '@jest/globals';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { storeContract } from './store-contract.ts';

const scratch = mkdtempSync(join(tmpdir(), 'reprise-store-'));
const folder = join(scratch, 'store');
afterAll(() => rmSync(scratch, { recursive: true }));

storeContract(
  () => new FolderStore(folder),
  (hash) => writeFileSync(join(folder, 'blobs', hash.slice(0, 2), hash), 'precioux'),
);

test('loses no move and grants none twice while its processes are killed', async () => {
  const shared = join(scratch, 'shared');
  const reached: number[] = [];
  async function countUntilKilled(moves) {
    const child = spawn(
      process.execPath,
      ['--no-warnings', join(import.meta.dirname, 'counter.ts'), shared],
      {
        stdio: ['ignore', 'pipe', 'inherit'],
      },
    );
    createInterface(child.stdout).on('line', (line) => {
      reached.push(Number(line));
      if (--moves === 0) child.kill('SIGKILL');
    });
    expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  }
  await Promise.all([5, 15, 25, 35].map(countUntilKilled));

  const store = new FolderStore(shared);
  const total = Number(String(await store.get((await store.resolve('test/counter'))!)));
  expect(new Set(reached).size).toBe(reached.length);
  // Each process may have died between a move and its report.
  expect(total - reached.length).toBeGreaterThanOrEqual(0);
  expect(total - reached.length).toBeLessThanOrEqual(4);
});

test('lets nobody else read it', async () => {
  const store = new FolderStore(folder);
  await store.swap('private/name', undefined, await store.put(Buffer.from('private')));
  const paths = ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })];
  expect(paths.filter((path) => statSync(join(folder, path)).mode & 0o077)).toEqual([]);
});
