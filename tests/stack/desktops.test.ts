import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { isRunning } from '../../workers/stack/processes.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { eventually, until } from '../support/until.ts';
import { addGuestBook } from './guest-book.ts';

const reprise = temporaryReprise();
let sandbox;
beforeAll(async () => {
  sandbox = await reprise.ok(['sandbox', 'start', '--size', '800x600']);
  await addGuestBook(reprise, 'text');
});
afterAll(reprise.remove);

const inSandbox = ['--target', 'sandbox'];
const newBook = () => mkdtempSync(join(reprise.folder, 'book-'));
const expectSigned = (book, text) =>
  eventually(() => expect(readFileSync(join(book, 'signed'), 'utf8')).toBe(text));

test('sandbox exec passes on arguments, input, output and the exit code', async () => {
  const script = 'cat; echo "$DISPLAY $1"; echo oops >&2; exit 7';
  const ended = await reprise.run(['sandbox', 'exec', 'sh', '-c', script, 'sh', '--json'], { input: 'in\n' });
  expect(ended).toEqual({ code: 7, stdout: `in\n${sandbox.display} --json\n`, stderr: 'oops\n' });
  expect(await reprise.ok(['sandbox', 'exec', '--', 'echo', 'hi'])).toEqual({ exitCode: 0, stdout: 'hi\n' });
  expect((await reprise.run(['sandbox', 'exec', 'no-such-program'])).code).toBe(2);
});

test.each([
  ['no display', [], {}, /DISPLAY|display/],
  ['a Wayland session', [], { XDG_SESSION_TYPE: 'wayland', WAYLAND_DISPLAY: 'wayland-0' }, /Wayland/],
  ['a target that is not one', ['--target', 'moon'], {}, /not a target/],
])('explains %s', async (_, args, env, message) => {
  expect(await reprise.run(['windows', ...args], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('doctor fails for a missing desktop only when it was asked about', async () => {
  expect((await reprise.ok(['doctor'])).checks).toContainEqual(
    expect.objectContaining({ name: 'desktop', status: 'warning' }),
  );
  expect((await reprise.run(['doctor', '--target', 'local'])).code).toBe(1);
  expect((await reprise.run(['doctor', ...inSandbox])).stdout).toContain('800x600');
});

test('looks at the desktop of the calling shell', async () => {
  const { pid } = await reprise.ok([
    'sandbox',
    'exec',
    '--detach',
    'zenity',
    '--info',
    '--title',
    'Look \u001B[31mhere',
  ]);
  const here = { env: sandbox.env };
  await eventually(async () =>
    expect((await reprise.run(['windows'], here)).stdout).toContain('Look \\u001b[31mhere'),
  );
  await reprise.ok(['capture', 'screen.png'], here);
  expect(await sharp(join(reprise.folder, 'screen.png')).metadata()).toMatchObject({
    width: 800,
    height: 600,
  });
  expect((await reprise.run(['capture', 'absent/screen.png'], here)).code).toBe(2);
  process.kill(pid);
});

test('launches an application with the environment of the command that asked, less its secrets', async () => {
  const book = newBook();
  writeFileSync(join(book, 'go'), '');
  await reprise.ok(['run', 'sign', '--set', 'signature=Ada', ...inSandbox], {
    env: { BOOK: book, REPRISE_SECRET_OTHER: 'swordfish' },
  });
  await expectSigned(book, 'Ada\n');
  expect(readFileSync(join(book, 'env'), 'utf8')).not.toContain('swordfish');
});

test('a run on the local desktop goes on after its command and the worker are killed', async () => {
  const book = newBook();
  const command = reprise.start(['run', 'sign', '--set', 'signature=Grace'], {
    env: { ...sandbox.env, BOOK: book },
  });
  await until(() => existsSync(join(book, 'launched')));
  const { workerPid } = await reprise.ok(['status']);
  command.child.kill('SIGKILL');
  process.kill(workerPid, 'SIGKILL');
  writeFileSync(join(book, 'go'), '');
  await expectSigned(book, 'Grace\n');
});

test('a waiting command sees its run through the death of Temporal', async () => {
  const book = newBook();
  const command = reprise.start(['run', 'sign', '--set', 'signature=Edsger', ...inSandbox], {
    env: { BOOK: book },
  });
  await until(() => existsSync(join(book, 'launched')));
  process.kill((await reprise.ok(['status'])).temporal.pid, 'SIGKILL');
  writeFileSync(join(book, 'go'), '');
  expect(await command.ended).toMatchObject({ code: 0 });
  await expectSigned(book, 'Edsger\n');
});

test('connects again after the agent is killed, and after the sandbox is stopped', async () => {
  await reprise.ok(['windows', ...inSandbox]);
  const { agentPid } = (await reprise.ok(['status'])).desktops.find(({ target }) => target === 'sandbox');
  process.kill(agentPid, 'SIGKILL');
  await until(() => !isRunning(agentPid));
  await reprise.ok(['windows', ...inSandbox]);
  expect(await reprise.ok(['sandbox', 'stop'])).toEqual({ stopped: true });
  expect(await reprise.ok(['windows', ...inSandbox])).toEqual({ windows: [] });
});

test('a waiting command does not undo down', async () => {
  const book = newBook();
  const command = reprise.start(['run', 'sign', '--set', 'signature=Alan', ...inSandbox], {
    env: { BOOK: book },
  });
  await until(() => existsSync(join(book, 'launched')));
  await reprise.ok(['down']);
  expect(await command.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('"reprise down"') });
  expect(await reprise.ok(['status'])).toMatchObject({ running: false, sandboxes: [] });
});
