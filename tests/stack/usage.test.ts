import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { repriseBin, temporaryReprise } from '../support/reprise.ts';

const reprise = temporaryReprise();
afterAll(reprise.remove);

test('works through a chain of links, from any folder', async () => {
  mkdirSync(join(reprise.folder, 'my bin'));
  symlinkSync(repriseBin, join(reprise.folder, 'first'));
  symlinkSync('../first', join(reprise.folder, 'my bin/reprise'));
  expect(await reprise.ok(['list'], { bin: join(reprise.folder, 'my bin/reprise'), cwd: '/' })).toEqual({
    packs: [],
  });
});

test.each([
  [['lsit'], 'Did you mean list?'],
  [[], 'A command is missing'],
  [['show'], "argument 'name'"],
  [['list', '--wide'], '--wide'],
  [['show', 'absent'], 'There is no pack named "absent"'],
  [['delete', '../up'], 'cannot name a pack'],
  [['import', 'nowhere'], 'no such file'],
  [['sandbox', 'start', '--size', 'big'], 'WIDTHxHEIGHT'],
  [['sandbox', 'stop', '--name', '../up'], 'cannot name a sandbox'],
])('answers %j with one message and exit code 2', async (args, message) => {
  const { code, stdout, stderr } = await reprise.run([...args, '--json']);
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toEqual({ error: { kind: 'usage', message: stderr.trimEnd() } });
  expect(stderr).toContain(message);
  expect(existsSync(join(reprise.home, 'temporal'))).toBe(false);
});

test('gives help as JSON too', async () => {
  expect((await reprise.ok(['export', '--help'])).help).toContain('<folder>');
});

test('explains a home that cannot be one', async () => {
  const file = join(reprise.folder, 'plain');
  writeFileSync(file, '');
  expect(await reprise.run(['list'], { env: { REPRISE_HOME: file } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Set REPRISE_HOME'),
  });
});

test('loads Temporal in no command', () => {
  const dist = join(repriseBin, '../../dist');
  const chunks = readdirSync(dist).filter((name) => name.startsWith('cli'));
  expect(chunks.length).toBeGreaterThan(1);
  expect(chunks.filter((name) => /temporal\.api\./.test(readFileSync(join(dist, name), 'utf8')))).toEqual([]);
});

test('builds no schema to give help', async () => {
  const { stderr } = await reprise.run(['--help'], { env: { NODE_DEBUG: 'esm' } });
  const loaded = [...new Set(stderr.match(/cli-\w+\.mjs/g))];
  const hasZod = (name: string) =>
    readFileSync(join(repriseBin, '../../dist', name), 'utf8').includes('ZodError');
  expect(loaded.length).toBeGreaterThan(0);
  expect(loaded.filter(hasZod)).toEqual([]);
});

// `models check` needs it, to draw the picture that it sends.
test.each(['--help', 'list', 'show absent', 'run --help'])('does not load sharp for %s', async (command) => {
  const { stderr } = await reprise.run(command.split(' '), { env: { NODE_DEBUG: 'esm' } });
  expect(stderr).toMatch(/cli\.mjs/);
  expect(stderr).not.toMatch(/node_modules\/sharp/);
});
