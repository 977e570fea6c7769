import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { repriseBin, temporaryReprise } from '../support/reprise.ts';
import { sample, variantIn } from './sample.ts';

const reprise = temporaryReprise();
afterAll(reprise.remove);

const importAs = async (name, change?) =>
  (await reprise.ok(['import', variantIn(reprise.folder, change), '--name', name])).revision;
const worded = (words) => (yaml) => yaml.replace('Post an invoice', words);
const editing = (script) => ({ env: { VISUAL: `sed -i '${script}'` } });

test('shows the steps, the commit and every command, with no stack', async () => {
  await reprise.ok(['import', sample]);
  const { stdout } = await reprise.run(['show', 'invoice']);
  expect(stdout).toContain('1. type "${branch} ${customer}" in the text labelled "Customer" in ledger\n');
  expect(stdout).toContain('2. click on a picture in ledger  [commits]');
  expect(stdout).toContain('To launch ledger: "ledger" "--year" "2027"');
  expect(stdout).toContain('To verify: "ledger-query" "${customer}"');
  expect(stdout).toMatch(/branch +default "007"\n +pin +secret/);
  expect((await reprise.ok(['list'])).packs).toMatchObject([{ name: 'invoice', status: 'draft' }]);
  expect(existsSync(join(reprise.home, 'temporal'))).toBe(false);
});

test('prints no control character from a pack', async () => {
  await importAs('sly', worded('"\\e[2J\\x9b\\u202Eall is well"'));
  for (const flags of [[], ['--json']]) {
    const { stdout } = await reprise.run(['show', 'sly', ...flags]);
    expect(stdout).toContain('all is well');
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  }
});

test('confirms only the revision that was reviewed, and an import leaves it confirmed', async () => {
  const reviewed = await importAs('guarded', worded('first'));
  const latest = await importAs('guarded', worded('second'));
  const stale = await reprise.run(['confirm', 'guarded', '--revision', reviewed]);
  expect(stale).toMatchObject({ code: 2, stderr: expect.stringContaining(latest.slice(0, 12)) });
  expect((await reprise.run(['confirm', 'guarded', '--revision', latest.slice(0, 8)])).stdout).toContain(
    latest.slice(0, 12),
  );
  const draft = await importAs('guarded', worded('third'));
  expect(await reprise.ok(['show', 'guarded'])).toMatchObject({ confirmed: latest, draft, status: 'draft' });
});

test('refuses to confirm while a question is open', async () => {
  await importAs('unsure', (yaml) =>
    yaml.replace('questions: []', 'questions: [{id: q, text: Which 1?, choices: [qty]}]'),
  );
  expect(await reprise.run(['confirm', 'unsure'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Which 1?'),
  });
});

test('rolls back through the confirmed revisions, and never confirms another', async () => {
  const confirmed: string[] = [];
  const unreviewed = await importAs('rolling', worded('never confirmed'));
  for (const words of ['a', 'b', 'c']) {
    confirmed.push(await importAs('rolling', worded(words)));
    await reprise.ok(['confirm', 'rolling']);
  }
  expect(await reprise.ok(['rollback', 'rolling'])).toMatchObject({
    revision: confirmed[1],
    status: 'confirmed',
  });
  expect(await reprise.ok(['rollback', 'rolling'])).toMatchObject({
    revision: confirmed[0],
    status: 'confirmed',
  });
  expect((await reprise.run(['rollback', 'rolling'])).code).toBe(2);
  await reprise.ok(['rollback', 'rolling', '--to', unreviewed]);
  expect(await reprise.ok(['show', 'rolling'])).toMatchObject({ confirmed: confirmed[0], draft: unreviewed });
});

test('loses none of several imports made at once', async () => {
  const revisions = await Promise.all(
    ['a', 'b', 'c', 'd'].map((words) => importAs('crowded', worded(words))),
  );
  const { history } = await reprise.ok(['show', 'crowded']);
  expect(new Set(history.map(({ revision }) => revision))).toEqual(new Set(revisions));
});

test('checks an edit in as a draft, and keeps a bad one', async () => {
  const revision = await importAs('edited');
  expect(await reprise.ok(['edit', 'edited'], { env: { EDITOR: 'echo' } })).toMatchObject({
    revision,
    changed: false,
  });
  await reprise.ok(['edit', 'edited'], editing('s/Post an/Book an/'));
  const good = await reprise.ok(['show', 'edited']);
  expect(good.pack.instruction).toBe('Book an invoice');

  const { code, stderr } = await reprise.run(['edit', 'edited'], editing('s/count: 1/count: 9/'));
  const [, line, file] = /line (\d+): transitions.1.action.count.*kept in (.*?)\n/s.exec(stderr)!;
  expect(code).toBe(2);
  expect(readFileSync(file, 'utf8').split('\n')[Number(line) - 1]).toContain('count: 9');
  expect((await reprise.ok(['show', 'edited'])).revision).toBe(good.revision);
});

test('does not let an edit bury a draft that was made meanwhile', async () => {
  await importAs('raced');
  const other = variantIn(reprise.folder, worded('meanwhile'));
  const { code, stderr } = await reprise.run(['edit', 'raced'], {
    env: { VISUAL: `'${repriseBin}' import '${other}' --name raced; :` },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('changed while you were editing')]);
  expect((await reprise.ok(['show', 'raced'])).pack.instruction).toBe('meanwhile');
});

test('deletes to a trash, and restores without replacing', async () => {
  const revision = await importAs('binned');
  await reprise.ok(['confirm', 'binned']);
  const { deletedAt } = await reprise.ok(['delete', 'binned']);
  expect((await reprise.run(['show', 'binned'])).code).toBe(2);
  await importAs('binned', worded('another'));
  expect((await reprise.run(['restore', 'binned'])).code).toBe(2);
  await reprise.ok(['delete', 'binned']);
  await reprise.ok(['restore', 'binned', '--deleted-at', deletedAt]);
  expect(await reprise.ok(['show', 'binned'])).toMatchObject({ revision, status: 'confirmed' });
  expect((await reprise.ok(['list', '--trash'])).trash).toHaveLength(1);
});

test('names a corrupt picture, which importing again repairs', async () => {
  await importAs('rotten');
  const { image } = (await reprise.ok(['show', 'rotten'])).pack.transitions[1].target.picture;
  writeFileSync(join(reprise.home, 'store/blobs', image.slice(0, 2), image), 'rot');
  expect(await reprise.run(['confirm', 'rotten'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${image} is corrupt`),
  });
  await importAs('rotten');
  await reprise.ok(['confirm', 'rotten']);
});
