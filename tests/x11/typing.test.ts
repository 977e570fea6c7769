import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { eventually, startTestDesktop } from '../support/desktop.ts';

const printable = String.fromCodePoint(...Array.from({ length: 95 }, (_, index) => 32 + index));
const foreign = 'ÀÉÑÜ Spaß ø @Ω@ €ñ 北京 Привет';
const manyHan = String.fromCodePoint(...Array.from({ length: 200 }, (_, index) => 0x4e00 + 7 * index));

let screen, desktop, file;
const type = (text) => desktop.input.type(text, async () => {});
const expectText = (text) => eventually(() => expect(readFileSync(file, 'utf8')).toBe(text));
const keyboardState = async () => [
  await screen.run('xmodmap', '-pke'),
  /Caps Lock:\s+(\w+)/.exec(await screen.run('xset', 'q'))[1],
];

function openPad(toolkit) {
  writeFileSync(file, '');
  return screen.launch(
    ['/usr/bin/python3', join(import.meta.dirname, '../fixtures/typing-pad.py'), toolkit, file],
    '^Pad$',
  );
}

beforeAll(async () => {
  screen = await startTestDesktop();
  desktop = await openX11Desktop(screen.env);
  file = join(screen.folder, 'pad.txt');
});
afterAll(async () => {
  await desktop.close();
  await screen.stop();
});

describe.each(['gtk', 'tk'])('in %s', (toolkit) => {
  test('types exactly under each layout and lock state, and leaves them as they were', async () => {
    const pad = await openPad(toolkit);
    let expected = '';
    for (const layout of ['us', 'de', 'fr', 'ru']) {
      await screen.run('setxkbmap', layout);
      for (const lock of ['on', 'off']) {
        await screen.person.xdotool('key', 'Caps_Lock');
        const before = await keyboardState();
        expect(before[1]).toBe(lock);
        const text = `${layout} ${printable}\t${foreign}\n`;
        await type(text);
        await expectText((expected += text));
        expect(await keyboardState()).toEqual(before);
      }
    }
    await pad.close();
  }, 120_000);

  test('loses none of 200 unmapped characters while the application stalls', async () => {
    await screen.run('setxkbmap', 'us');
    const pad = await openPad(toolkit);
    await type(`~${manyHan}`);
    await expectText(`~${manyHan}`);
    await pad.close();
  });
});

test('types emoji without touching the clipboard, and shortcuts work under Arabic', async () => {
  const pad = await openPad('gtk');
  spawn('xclip', ['-selection', 'clipboard'], {
    env: screen.env,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).stdin.end('keep');
  await eventually(async () => expect(await desktop.readClipboard()).toBe('keep'));
  await screen.run('setxkbmap', 'ara');
  await type('abc 🤣');
  await expectText('abc 🤣');
  expect(await desktop.readClipboard()).toBe('keep');

  await desktop.input.key('Control', true);
  for (const key of ['a', 'c']) for (const down of [true, false]) await desktop.input.key(key, down);
  await desktop.input.key('Control', false);
  await eventually(async () => expect(await desktop.readClipboard()).toBe('abc 🤣'));
  await pad.close();
});
