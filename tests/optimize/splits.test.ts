import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { readSuite, readTest } from '../../activities/optimize/splits/suites.ts';
import { writeIn } from '../evaluate/support.ts';
import { temporaryReprise } from '../support/reprise.ts';

const reprise = temporaryReprise();
afterAll(() => reprise.remove());

/** OSWorld's domains, each with its size and its published quota. */
const domains = {
  ...{
    multi_apps: [93, 21],
    libreoffice_calc: [47, 11],
    libreoffice_impress: [47, 10],
    chrome: [46, 10],
    gimp: [26, 6],
  },
  ...{ os: [24, 5], libreoffice_writer: [23, 5], vs_code: [23, 5], vlc: [17, 4], thunderbird: [15, 3] },
};
const byDomain = (value: (domain: string, sizes: number[]) => unknown) =>
  Object.fromEntries(Object.entries(domains).map(([domain, sizes]) => [domain, value(domain, sizes)]));

const make = (universe: string, seed: string, out: string, examples = '.') =>
  reprise.json([
    'splits',
    'make',
    '--examples',
    examples,
    '--universe',
    universe,
    '--seed',
    seed,
    '--out-dir',
    out,
  ]);

async function splitsIn(out: string) {
  const folder = join(reprise.folder, out);
  return Promise.all([
    readSuite(join(folder, 'search.json')),
    readSuite(join(folder, 'validation.json')),
    readTest(folder),
  ]);
}

test('361 tasks give the published quotas, the same for one seed, and a Test that shows no id', async () => {
  const suite = byDomain((domain, [size]) =>
    Array.from({ length: size }, (_, index) => `${domain}-task-${index}`),
  );
  const universe = writeIn(reprise.folder, 'all.json', suite);
  const quotas = { count: 80, domains: byDomain((_, [, quota]) => quota) };
  expect((await make(universe, '7', 'a')).json).toMatchObject({
    search: quotas,
    validation: quotas,
    test: { count: 201 },
  });
  const splits = await splitsIn('a');
  expect(new Set(splits.flat()).size).toBe(361);

  const reordered = byDomain((domain) => suite[domain].toReversed());
  await make(writeIn(reprise.folder, 'saved.json', `\uFEFF${JSON.stringify(reordered)}\r\n`), '7', 'b');
  expect(await splitsIn('b')).toEqual(splits);
  expect(await make(universe, '8', 'a')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('holds other splits'),
  });

  const sealed = readFileSync(join(reprise.folder, 'a/test.sealed.json'), 'utf8');
  expect(sealed).not.toContain('-task-');
  expect(existsSync(join(reprise.folder, 'a/test.json'))).toBe(false);
  writeIn(reprise.folder, 'a/test.sealed.json', { ...JSON.parse(sealed), commitment: '0'.repeat(64) });
  await expect(splitsIn('a')).rejects.toThrow(/does not match its commitment/);
});

test("a family's variants stay in one split", async () => {
  const families = ['save-note', 'create-folder', 'rename-file', 'replace-text'];
  const suite = Object.fromEntries(
    families.map((family) => [family, ['D0', 'E1', 'E2'].map((name) => `${family}-${name}`)]),
  );
  await make(
    writeIn(reprise.folder, 'local.json', suite),
    '1',
    'c',
    join(import.meta.dirname, '../../studies/families'),
  );
  const held = (await splitsIn('c')).flatMap((tasks) => [
    ...new Set(tasks.map((task) => task.split('/')[0])),
  ]);
  expect(held.toSorted()).toEqual(families.toSorted());
});
