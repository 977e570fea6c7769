import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { pacing } from '../../scripts/stage/pacing.ts';
import { writeIn } from '../evaluate/support.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { flags } from '../support/teaching.ts';
import { until } from '../support/until.ts';
import { execute, families, prints, taskWith, variantFile } from './support.ts';

const reprise = temporaryReprise({ USERS_VARIABLE: 'private' });
const write = (name: string, content: unknown) => writeIn(reprise.folder, name, content);
const onSandbox = ['--target', 'sandbox'];
const patienceMs = 240_000;
const documents = join(reprise.home, 'sandboxes/default/transient/machine/home/Documents');
/** The file manager closes its dialog first, and works afterwards. */
const made = (folder: string) => until(() => existsSync(join(documents, folder)));
afterAll(() => reprise.remove(), 60_000);

test(
  "a task's commands are refused on the user's own desktop",
  async () => {
    const mark = join(reprise.folder, 'ran-locally');
    const file = write('local.json', taskWith({ config: [execute(`touch ${mark}`)] }));
    for (const command of [
      ['tasks', 'set-up', file],
      ['tasks', 'evaluate', file],
      ['record', 'a', '--task', file],
    ]) {
      const { code, stderr } = await reprise.run([...command, '--target', 'local']);
      expect([code, stderr]).toEqual([2, expect.stringContaining('only in a VM or a confined sandbox')]);
    }
    expect(existsSync(mark)).toBe(false);
  },
  patienceMs,
);

test(
  "in a sandbox they reach none of the user's files, variables or servers",
  async () => {
    const own = write('own.txt', 'private');
    let connections = 0;
    const server = createServer((socket) => void (connections++, socket.destroy())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const connect = `import socket; socket.create_connection(("127.0.0.1", ${server.address().port}))`;
    const attempts = [
      `cat ${own}`,
      `echo changed > ${own}`,
      'printenv USERS_VARIABLE',
      `python3 -c '${connect}'`,
    ];
    const script = attempts.map((attempt) => `(${attempt}) || echo refused`).join('; ');
    const config = [execute(`ln -s ${own} link`)];
    const evaluator = {
      func: ['exact_match', 'file_contains'],
      conj: 'or',
      result: [prints(script, '').result, { type: 'vm_file', path: '/home/user/link' }],
      expected: ['', ['private']].map((expected) => ({ type: 'rule', rules: { expected } })),
    };
    const file = write('confined.json', taskWith({ config, evaluator }));
    try {
      await reprise.ok(['tasks', 'set-up', file]);
      const { json } = await reprise.json(['tasks', 'evaluate', file]);
      expect(json.checks.map(({ found }) => found)).toEqual([
        JSON.stringify('refused\n'.repeat(4)),
        'nothing',
      ]);
    } finally {
      server.close();
    }
    expect([readFileSync(own, 'utf8'), connections]).toEqual(['private', 0]);
  },
  patienceMs,
);

test.each([
  ['its evaluator passes before anything was done', [execute('printf yes > done')]],
  ['step 1 of config (execute) failed', [execute('exit 3')]],
])(
  'nothing is recorded after a reset that fails: %s',
  async (cause, config) => {
    const file = write('unready.json', taskWith({ config }));
    const { code, stderr } = await reprise.run(['record', 'unready', '--task', file, ...onSandbox]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr).not.toMatch(/^(READY|GO)/m);
  },
  patienceMs,
);

test(
  'an evaluator that lacks a program gives no score',
  async () => {
    const file = write('lacking.json', taskWith({ evaluator: prints('no-such-program', 'yes') }));
    const { json } = await reprise.json(['tasks', 'evaluate', file]);
    expect(json).toEqual({
      error: expect.objectContaining({ message: expect.stringContaining('could not be evaluated') }),
    });
  },
  patienceMs,
);

test(
  'F8 keeps a recording only once the evaluator passes, and its pack does a held-out variant',
  async () => {
    const xdotool = (...words: string[]) => reprise.ok(['sandbox', 'exec', '--', 'xdotool', ...words]);
    const task = variantFile('create-folder', 'D0');
    const { child, output, ended } = reprise.start([
      'record',
      'folder',
      '--task',
      task,
      '--paced',
      ...onSandbox,
    ]);
    const said = (pattern: RegExp) =>
      until(() => pattern.test(output.stderr) || child.exitCode !== null, String(pattern), patienceMs);
    const focused = (title: RegExp) =>
      until(async () =>
        (await reprise.ok(['windows', ...onSandbox])).windows.some(
          (one) => one.focused && title.test(one.title),
        ),
      );
    await said(/^Recording/m);
    expect(output.stderr).toMatch(/^READY create-folder-D0: .*\nGO\nRecording/m);
    const caughtUp = pacing(child);

    await xdotool('key', 'F8');
    await said(/^Still recording/m);
    expect(child.exitCode).toBeNull();

    await xdotool('key', 'ctrl+shift+n');
    await focused(/^Creating/);
    await caughtUp();
    await xdotool('type', 'Invoices');
    await caughtUp();
    await xdotool('key', 'Return');
    await focused(/^Documents/);
    await made('Invoices');
    await caughtUp();
    await xdotool('key', 'F8');
    expect((await ended).code).toBe(0);
    await reprise.ok(['compile', 'folder']);
    await reprise.ok(['confirm', 'folder']);

    const heldOut = variantFile('create-folder', 'E2');
    const { parameters } = await reprise.ok(['tasks', 'set-up', heldOut]);
    for (const named of [['--task', heldOut], []]) {
      const { code, stderr } = await reprise.run(['record', 'leak', ...named, ...onSandbox]);
      expect([code, stderr]).toEqual([2, expect.stringMatching(/create-folder-E2.* is held out/)]);
    }
    await reprise.ok(['run', 'folder', ...flags('--set', parameters), ...onSandbox]);
    await made(parameters.name);
    expect(await reprise.ok(['tasks', 'evaluate', heldOut])).toMatchObject({ score: 1 });
  },
  patienceMs,
);

test(
  'tasks prove accepts a strict evaluator, and catches one that passes a near miss',
  async () => {
    const strict = JSON.parse(readFileSync(variantFile('create-folder', 'D0'), 'utf8'));
    const evaluator = {
      ...prints('ls Documents', ''),
      func: 'check_include_exclude',
      expected: { type: 'rule', rules: { include: ['Invoices'] } },
    };
    write('proving/strict.json', strict);
    write('proving/lax.json', { ...strict, evaluator });
    cpSync(join(families, 'create-folder/family.yaml'), join(reprise.folder, 'proving/family.yaml'));
    const { code, json } = await reprise.json(['tasks', 'prove', 'proving']);
    expect(json.tasks).toEqual([
      { id: 'lax', scores: { untouched: 0, nearMiss: 1 }, fault: 'The evaluator passes the near miss.' },
      { id: 'strict', scores: { untouched: 0, nearMiss: 0, right: 1 } },
    ]);
    expect(code).toBe(1);
  },
  patienceMs,
);
