import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { Budget } from '../../activities/models/budget.ts';
import { blank, modelRig, prompt } from './support.ts';

// The events are those that Codex 0.169.0 printed when its provider was the loopback stand-in.
const events = JSON.parse(
  readFileSync(join(import.meta.dirname, '../fixtures/models/codex-events.json'), 'utf8'),
);
const { folder, open } = await modelRig();

async function codexThatPrints(lines) {
  const script = `#!/bin/sh\n[ "$1" = login ] && exit 1\nprintf '%s\\n' "$@" > "$0.args"\ncat > "$0.prompt"\ncat "$0.out"\n`;
  const program = join(folder, 'codex');
  writeFileSync(program, script, { mode: 0o700 });
  writeFileSync(`${program}.out`, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return open('codex/m', { REPRISE_CODEX: program, PATH: process.env.PATH }, 'high');
}

const ask = async (model, budget = new Budget()) =>
  model.ask({ ...prompt, stable: [{ image: await blank(8, 8) }] }, z.object({ c: z.string() }), { budget });

test('asks a confined Codex, and leaves no picture behind', async () => {
  const budget = new Budget();
  expect(await ask(await codexThatPrints(events.answered), budget)).toEqual({ c: 'red' });
  expect(budget.calls[0].tokens).toEqual({ input: 100, output: 20, cacheRead: 50, cacheWrite: 0 });
  const args = readFileSync(join(folder, 'codex.args'), 'utf8');
  expect(args).toMatch(/--sandbox\nread-only[^]*features\.shell_tool=false[^]*effort="high"/);
  expect(existsSync(/--image=(.*)/.exec(args)[1])).toBe(false);
  expect(readFileSync(join(folder, 'codex.prompt'), 'utf8')).toBe('Be brief.\n\n[Image #1]\n\nWhich colour?');
});

test.each(['unauthorized', 'rate-limited', 'overloaded', 'truncated', 'cut-off'])(
  'fails as %s',
  async (kind) => {
    await expect(ask(await codexThatPrints(events[kind]))).rejects.toMatchObject({ kind });
  },
);

test('says when Codex is signed out, or absent', async () => {
  await expect((await codexThatPrints([])).preflight()).rejects.toThrow('codex login');
  await expect(ask(await open('codex/m', { REPRISE_CODEX: join(folder, 'absent') }))).rejects.toThrow(
    'Install the Codex CLI',
  );
});
