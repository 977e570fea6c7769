import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { documentOf, PackYaml, toYaml } from '../../activities/library/pack-yaml.ts';
import { readPackFolder } from '../../activities/library/read-folder.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { lineOf, sample, variantIn } from './sample.ts';

const reprise = temporaryReprise();
afterAll(reprise.remove);

const picture = 'pictures/post-target.png';
const { pack } = await readPackFolder(sample);
const variant = (change?) => variantIn(reprise.folder, change);
const replacing = (from, to) => (yaml) => yaml.replaceAll(from, to);

describe('export', () => {
  test('gives the same revision and the same files through another home', async () => {
    const { revision } = await reprise.ok(['import', sample]);
    const { files } = await reprise.ok(['export', 'invoice', 'first']);
    const elsewhere = { env: { REPRISE_HOME: join(reprise.folder, 'other-home') } };
    expect((await reprise.ok(['import', 'first'], elsewhere)).revision).toBe(revision);
    await reprise.ok(['export', 'invoice', 'second'], elsewhere);
    expect(files).toEqual([picture, 'pack.yaml']);
    execFileSync('diff', ['-r', 'first', 'second'], { cwd: reprise.folder });
  });

  test('replaces an earlier export, and nothing that would be lost', async () => {
    const out = join(reprise.folder, 'out');
    await reprise.ok(['import', sample, '--name', 'kept']);
    await reprise.ok(['export', 'kept', out]);
    writeFileSync(join(out, 'pictures/holiday.png'), 'mine');
    await reprise.ok(['import', variant(replacing('id: post', 'id: book')), '--name', 'kept']);
    await reprise.ok(['export', 'kept', out]);
    const present = ['holiday', 'book-target', 'post-target'].map((name) =>
      existsSync(join(out, `pictures/${name}.png`)),
    );
    expect(present).toEqual([true, true, false]);

    appendFileSync(join(out, 'pack.yaml'), '  - My own note.\n');
    expect(await reprise.run(['export', 'kept', out])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect(readFileSync(join(out, 'pack.yaml'), 'utf8')).toContain('My own note');
    await reprise.ok(['export', 'kept', out, '--force']);
    expect((await reprise.run(['export', 'kept', join(out, 'pack.yaml')])).code).toBe(2);
  });

  test('keeps any text exactly, even if the line endings are changed', async () => {
    const awkward = fc.constantFrom(
      ...' \n\r\t#:-\'"\\|>{[&*!%@`~01.e\u0085\u00A0\u2028\uFEFF'.split(''),
      'null',
      'true',
      '---',
    );
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: awkward, maxLength: 60, size: 'max' }),
      fc.string({ unit: awkward, maxLength: 3 }),
    );
    const survives = fc.property(text, (value) => {
      const changed = {
        ...pack,
        instruction: value,
        notes: [value],
        routines: { launch: { [value]: { command: [value] } } },
      };
      expect(new PackYaml(toYaml(documentOf(changed)).replaceAll('\n', '\r\n'), 'pack').toPack()).toEqual(
        changed,
      );
    });
    await fc.assert(survives, { seed: 7, numRuns: 300 });
  });
});

describe('import', () => {
  test.each([
    ['a BOM and CRLF', (yaml) => `\uFEFF${yaml.replaceAll('\n', '\r\n')}`],
    ['numbers without quotes', replacing("'", '')],
    ['document markers and comments', (yaml) => `# Ours\n---\n${yaml}...\n`],
    ['a Windows path', replacing('pictures/', '.\\pictures\\')],
  ])('reads the same pack with %s', async (_, change) => {
    expect((await readPackFolder(variant(change))).pack).toEqual(pack);
  });

  test.each(['1.10', '1e3', '0x1F', 'true', 'no', '2027-01-02', '12345678901234567890'])(
    'keeps a bare %s as text',
    async (text) => {
      expect((await readPackFolder(variant(replacing("'007'", text)))).pack.parameters.branch.default).toBe(
        text,
      );
    },
  );

  const bomb = Array.from(
    { length: 12 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  );
  test.each([
    [
      'an unknown key',
      replacing('commits: true', 'comits: true'),
      `line ${lineOf('commits: true')}: .*comits`,
    ],
    ['a key given twice', replacing('commits: true', 'commits: true\n    commits: false'), 'given twice'],
    [
      'an empty value',
      replacing("default: '007'", 'default:'),
      `line ${lineOf('default:')}: parameters.branch.default`,
    ],
    ['an unknown parameter', replacing('${branch} ', '${bank} '), `line ${lineOf('kind: step')}: .*bank`],
    ['a tab', replacing('  branch:', '\tbranch:'), `line ${lineOf('  branch:')}: Tabs`],
    ['a tag', replacing('Post it', '!urgent post'), `line ${lineOf('Post it')}: .*tag`],
    ['a newer format', (yaml) => `${yaml.replace('version: 1', 'version: 2')}novel: 1\n`, 'Upgrade Reprise'],
    ['an empty file', () => '', 'line 1: top level'],
    ['another encoding', (yaml) => Buffer.from(yaml, 'latin1'), 'save it as UTF-8'],
    ['an alias bomb', (yaml) => `${yaml}a0: &a0 [x]\n${bomb.join('\n')}`, 'alias'],
    ['endless nesting', () => '['.repeat(100_000), 'malformed'],
    ['an oversize file', (yaml) => yaml + '#'.repeat(9 * 2 ** 20), 'limit of 8 MiB'],
    ['a path out of the folder', replacing(picture, '../outside.png'), 'not a path within'],
    ['an absolute path', replacing(picture, join(sample, picture)), 'not a path within'],
    ['a missing picture', replacing(picture, 'gone.png'), `line ${lineOf(picture)}: .*no such file`],
    ['a file that is no picture', replacing(picture, 'pack.yaml'), 'not a whole PNG'],
  ])('refuses %s', async (_, change, message) => {
    await expect(readPackFolder(variant(change))).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringMatching(message),
    });
  });

  test.each(['pack.yaml', 'pictures', picture])(
    'refuses a link out of the folder at %s, and stores nothing',
    async (path) => {
      const folder = variant();
      rmSync(join(folder, path), { recursive: true });
      symlinkSync(join(sample, path), join(folder, path));
      const { code, json } = await reprise.json(['import', folder, '--name', 'linked']);
      expect([code, json.error.message]).toEqual([2, expect.stringContaining('leads out of the folder')]);
      expect((await reprise.run(['show', 'linked'])).code).toBe(2);
    },
  );

  test('refuses a pipe in place of a file, without waiting on it', async () => {
    const folder = join(reprise.folder, 'piped');
    mkdirSync(folder);
    execFileSync('mkfifo', [join(folder, 'pack.yaml')]);
    await expect(readPackFolder(folder)).rejects.toThrow('not a plain file');
  });
});
