import { spawn } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { until } from '../support/desktop.ts';
import { startClassroom } from '../support/teaching.ts';

let room, form;
const withoutTimes = (lines) => lines.map((line) => line.replace(/ \d+$/, ''));

beforeAll(async () => {
  room = await startClassroom();
  form = room.orderForm('gtk');
});
afterAll(() => room.stop());

test('repeats each kind of pointer gesture as the application received it', async () => {
  await form.open();
  const [x, y] = await form.placeOf('canvas');
  const at = (dx, dy, ...rest) => room.xdotool('mousemove', x + dx, y + dy, ...rest, 'sleep', 0.3);
  const pack = await room.teach('gestures', [], async () => {
    await at(-120, 0, 'click', '--repeat', 2, '--delay', 40, 1);
    await at(-80, 0, 'click', '--repeat', 3, '--delay', 40, 1);
    await at(-40, 0, 'keydown', 'ctrl', 'click', 1, 'keyup', 'ctrl');
    await at(0, 0, 'click', 3);
    await at(40, 0, 'mousedown', 1, 'sleep', 1, 'mouseup', 1);
    await at(
      80,
      -20,
      'mousedown',
      1,
      'sleep',
      0.1,
      'mousemove',
      x + 100,
      y,
      'sleep',
      0.1,
      'mousemove',
      x + 150,
      y + 20,
      'mouseup',
      1,
    );
  });
  const demonstrated = withoutTimes(form.takeLog());
  expect(pack.transitions.map(({ action }) => action.kind)).toEqual([
    'click',
    'click',
    'click',
    'click',
    'hold',
    'drag',
  ]);

  await form.open('moved');
  expect(await room.run('gestures')).toMatchObject({ outcome: 'completed_unverified', code: 0 });
  const log = form.takeLog();
  expect(withoutTimes(log)).toEqual(demonstrated);
  const [pressed, released] = log.slice(-4, -2).map((line) => Number(line.split(' ').at(-1)));
  expect(released - pressed).toBeGreaterThan(900);
}, 120_000);

test('repeats a scroll, and a submenu that was opened by hovering', async () => {
  await form.open();
  const pack = await room.teach('menus', [], async () => {
    await room.xdotool(
      'mousemove',
      ...(await form.placeOf('canvas')),
      'click',
      '--repeat',
      3,
      5,
      'sleep',
      0.3,
    );
    await form.click('File');
    await room.xdotool('mousemove', ...(await form.placeOf('Export')));
    await form.placeOf('As table');
    await pause(500);
    await form.click('As table');
    await form.logged(/menu/);
  });
  form.takeLog();
  expect(pack.transitions.map(({ summary }) => summary).slice(1)).toEqual([
    'Click the menu "File"',
    'Point at the menu "Export"',
    'Click the menu item "As table"',
  ]);

  await form.open('moved');
  expect(await room.run('menus')).toMatchObject({ outcome: 'completed_unverified' });
  expect(form.takeLog().map((line) => line.replace(/ \d.*/, ''))).toEqual([
    'scroll down',
    'scroll down',
    'scroll down',
    'menu As table',
  ]);
}, 120_000);

test('recovers text from dead keys, a paste, rollover and a correction made with the pointer', async () => {
  await form.open();
  await room.desktop.run('setxkbmap', 'de');
  spawn('xclip', ['-selection', 'clipboard'], {
    env: room.desktop.env,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).stdin.end('-pasted');
  const pack = await room.teach('text', [], async () => {
    await form.click('Reference');
    await room.xdotool(
      'keydown',
      'c',
      'keydown',
      'a',
      'keyup',
      'c',
      'keydown',
      'f',
      'keyup',
      'a',
      'keyup',
      'f',
      'key',
      'dead_acute',
      'e',
    );
    await room.xdotool('keydown', 'ctrl', 'keydown', 'v', 'keyup', 'ctrl', 'keyup', 'v', 'sleep', 0.6);
    await room.xdotool('type', 'xx');
    await form.click('Reference');
    await room.xdotool('key', 'End', 'BackSpace', 'BackSpace', 'exclam', 'sleep', 0.3);
    await form.click('Save');
    await until(() => form.rows().length > 0);
  });
  await room.desktop.run('setxkbmap', 'us');
  expect(pack.parameters).toEqual({ reference: { type: 'text', default: 'café-pasted!' } });
  expect(await room.run('text')).toMatchObject({ outcome: 'completed_unverified' });
  expect(form.rows('reference')).toEqual([['café-pasted!'], ['café-pasted!']]);
}, 120_000);
