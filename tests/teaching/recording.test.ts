import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { filesUnder, flags, startClassroom } from '../support/teaching.ts';

let room, form;
const textsUnder = (...folders) => folders.flatMap(filesUnder).map((path) => readFileSync(path, 'latin1'));
const keysIn = (texts) =>
  texts.flatMap((text) => [...text.matchAll(/"key":"(.)"/g)].map((found) => found[1])).join('');

beforeAll(async () => {
  room = await startClassroom();
  form = room.orderForm('gtk');
});
beforeEach(() => form.open());
afterAll(() => room.stop());

test('keeps a password and a secret typed in plain view off the disk, as keys, text and pixels', async () => {
  const env = { REPRISE_SECRET_TOKEN: 'WWWWkjjk' };
  const pack = await room.teach(
    'secrets',
    ['--secret', 'token'],
    async () => {
      await form.click('Reference');
      await room.xdotool('type', 'abc\t\tzqzq99\tWWWWkjx');
      await room.xdotool('key', 'BackSpace', 'j', 'k');
      await form.click('Express');
      await form.click('Save');
      await form.logged(/save zqzq99 WWWWkjjk/);
    },
    { env },
  );
  form.takeLog();
  expect(pack.parameters).toMatchObject({ pin: { type: 'secret' }, token: { type: 'secret' } });
  const [x, y] = await form.placeOf('Token');
  const { bounds } = (await room.reprise.ok(['windows'])).windows.find(({ title }) => title === 'Orders');

  const running = { REPRISE_SECRET_TOKEN: 'WWWWother', REPRISE_SECRET_PIN: 'zqzq11' };
  expect(await room.run('secrets', {}, { env: running })).toMatchObject({ outcome: 'completed_unverified' });
  expect(form.takeLog()).toEqual(['save zqzq11 WWWWother']);

  const texts = textsUnder(room.reprise.home, room.desktop.folder, pack.folder);
  expect(texts.filter((text) => /zqzq|WWWW/.test(text))).toEqual([]);
  expect(keysIn(texts)).toMatch(/^[abc]+$/);
  // Text in the field would give the strip many shades; empty or blacked out, it has a few at most.
  const strip = { left: x - bounds.x - 70, top: y - bounds.y - 4, width: 60, height: 8 };
  const frames = texts
    .filter((text) => text.startsWith('\x89PNG'))
    .map((text) => sharp(Buffer.from(text, 'latin1')));
  let looked = 0;
  for (const frame of frames) {
    if ((await frame.metadata()).width !== bounds.width) continue;
    expect(new Set(await frame.extract(strip).greyscale().raw().toBuffer()).size).toBeLessThan(5);
    looked++;
  }
  expect(looked).toBeGreaterThan(3);
}, 120_000);

test('--window leaves out what is done in another application', async () => {
  const editor = await room.desktop.launch(['mousepad', '--disable-server'], 'Untitled');
  const pack = await room.teach('narrow', ['--window', 'orders'], async () => {
    await room.xdotool('type', 'private words');
    await editor.close();
    await room.xdotool('sleep', 0.5);
    await form.click('Express');
  });
  expect(pack.transitions.map(({ summary }) => summary)).toEqual(['Click the check box "Express"']);
  expect(textsUnder(room.reprise.home).filter((text) => /Untitled|"key":"v"/.test(text))).toEqual([]);
});

test('an ambiguous binding is a question, which blocks confirmation until it is answered', async () => {
  await room.record('doubt', flags('--param', { quantity: 7 }), async () => {
    await form.click('Reference');
    await room.xdotool('type', 'INV-7\t7');
  });
  await room.reprise.ok(['compile', 'doubt']);
  const [question, ...others] = (await room.packOf('doubt')).questions;
  expect([question.choices, others]).toEqual([['quantity', 'literal'], []]);
  expect((await room.reprise.run(['confirm', 'doubt'])).code).toBe(2);

  await room.reprise.ok(['compile', 'doubt', '--answer', `${question.id}=quantity`]);
  await room.reprise.ok(['confirm', 'doubt']);
  const typed = (await room.packOf('doubt')).transitions.flatMap(({ action }) => action.text ?? []);
  expect(typed).toEqual(['INV-${quantity}', '${quantity}']);
});

test('the discard key keeps nothing', async () => {
  await room.record('discarded', [], () => form.click('Express'), { key: 'F9' });
  expect((await room.reprise.run(['compile', 'discarded'])).code).toBe(2);
});

test('a trace survives the death of the command that records it', async () => {
  await room.record('cut', [], async ({ child, ended }) => {
    await form.click('Reference');
    await room.xdotool('type', 'kept');
    child.kill('SIGKILL');
    await ended;
    await room.xdotool('sleep', 1);
  });
  await room.reprise.ok(['compile', 'cut']);
  const pack = await room.packOf('cut');
  expect(pack.parameters.reference.default).toBe('kept');
  expect(pack.notes.join()).toMatch(/cut short/);
});

test('a password that a terminal does not echo stays off the disk', async () => {
  const prompt = 'printf "Password: "; stty -echo; read -r given; echo; echo Welcome; read -r _';
  const terminal = await room.desktop.launch(['xterm', '-T', 'Prompt', '-e', 'sh', '-c', prompt], '^Prompt$');
  const pack = await room.teach('prompt', [], async () => {
    await room.xdotool('sleep', 0.5, 'type', 'qzqz7788\n');
  });
  await terminal.close();
  expect(pack.parameters).toEqual({ password: { type: 'secret' } });
  expect(textsUnder(room.reprise.home).filter((text) => /qzqz|"key":"q"/.test(text))).toEqual([]);
});
