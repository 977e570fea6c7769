import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { sessionBus } from 'dbus-native';
import { centreOf, offsetBy } from '../../artifacts-schema/geometry.ts';
import { Connection } from '../../targets/x11/connection.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { eventually, startTestDesktop, until } from '../support/desktop.ts';
import { startX11Rig } from './rig.ts';

let rig, desktop, form;
beforeAll(async () => {
  rig = await startX11Rig();
  desktop = await rig.open();
});
beforeEach(async () => {
  form = await rig.openForm();
});
afterEach(() => form.close());
afterAll(async () => {
  await desktop.close();
  await rig.stop();
});

const expectObstacle = (kind) =>
  eventually(async () => expect((await desktop.obstacle(form.window))?.kind).toBe(kind));
const expectOnTop = (names) =>
  eventually(async () => {
    const elements = await desktop.accessibility.elements((await desktop.windows())[0]);
    expect(elements.map(({ name }) => name).filter(Boolean)).toEqual(names);
  });

test('no display, Wayland and a display that dies are each named', async () => {
  await expect(openX11Desktop({})).rejects.toThrow(/no display.*--target sandbox/);
  await expect(openX11Desktop({ ...rig.env, WAYLAND_DISPLAY: 'wayland-0' })).rejects.toThrow(
    /Wayland.*--target sandbox/,
  );
  const doomed = await startTestDesktop();
  const onIt = await openX11Desktop(doomed.env);
  await doomed.stop();
  await onIt.lost;
  await expect(onIt.windows()).rejects.toThrow('has ended');
  await expect(openX11Desktop(doomed.env)).rejects.toThrow(/Cannot open display.*--target sandbox/);
});

test('held presses keep a double click, modifiers and the order of keys, and the window can still be dragged', async () => {
  const seen = [];
  const stops = [
    await desktop.onPersonInput((event) => seen.push(event)),
    await desktop.holdPresses(() => until(() => seen.some(({ text }) => text === 'B'))),
  ];
  const at = offsetBy({ x: 5, y: 7 }, form.places.canvas);
  await Promise.all([rig.person.click(at), rig.person.click(at)]);
  await rig.person.press('Shift', 'b');
  await eventually(async () => expect((await form.read()).events).toContain('left double 5,7'));
  await eventually(() =>
    expect(seen.filter(({ down }) => down).map(({ button, key }) => button ?? key)).toEqual([
      'left',
      'left',
      'Shift',
      'b',
    ]),
  );

  const { frame } = form.window;
  await rig.person.move({ x: frame.x + 100, y: frame.y + 10 });
  await rig.person.button('left', true);
  let y = frame.y + 10;
  await until(() =>
    rig.person
      .move({ x: frame.x + 100, y: (y += 5) })
      .then(async () => (await desktop.windows())[0].frame.y > frame.y),
  );
  await rig.person.button('left', false);
  for (const stop of stops) stop();
});

test('keys typed behind a held press go to the field that was clicked', async () => {
  const seen = [];
  const stops = [
    await desktop.onPersonInput((event) => seen.push(event)),
    await desktop.holdPresses(() => until(() => seen.some(({ text }) => text === 'z'))),
  ];
  await rig.person.click(centreOf(form.places.pin));
  for (const key of 'xyz') await rig.person.press(key);
  await eventually(async () => expect((await form.read()).texts).toMatchObject({ name: '', pin: 'xyz' }));
  for (const stop of stops) stop();
});

test('a submenu and a drop-down each give their own items', async () => {
  await rig.person.click(offsetBy({ x: 9, y: 9 }, form.places.bar));
  await expectOnTop(['Save', 'Export']);
  const [, opener] = await desktop.accessibility.elements((await desktop.windows())[0]);
  await rig.person.click(centreOf(opener.bounds));
  await expectOnTop(['As text']);
  await rig.person.click({ x: 1200, y: 700 });
  await until(async () => (await desktop.windows()).length === 1);
  await rig.person.click(centreOf(form.places.colour));
  await expectOnTop(['Red', 'Green']);
});

test('another client’s grab and a black screen are obstacles while they last', async () => {
  const other = await Connection.open(rig.env);
  expect(await other.ask('GrabKeyboard', other.root, 0, 0, 1, 1)).toBe(0);
  await expectObstacle('grabbed');
  const cover = other.client.AllocID();
  other.client.CreateWindow(cover, other.root, 0, 0, 1280, 800, 0, 0, 0, 0, {
    backgroundPixel: 0,
    overrideRedirect: 1,
  });
  other.client.MapWindow(cover);
  await expectObstacle('black');
  await other.close();
  await expectObstacle(undefined);
});

test('an active screen saver is a locked screen', async () => {
  const [saver, name] = [
    sessionBus({ busAddress: rig.env.DBUS_SESSION_BUS_ADDRESS }),
    'org.freedesktop.ScreenSaver',
  ];
  saver.exportInterface({ GetActive: () => true }, '/org/freedesktop/ScreenSaver', {
    name,
    methods: { GetActive: ['', 'b'] },
  });
  await saver.requestName(name, 0);
  await expectObstacle('locked');
  await saver.close();
  await expectObstacle(undefined);
});

test('the indicator is absent from captures, and its buttons work', async () => {
  const pressed = [];
  const indicator = await desktop.showIndicator({
    onPause: () => pressed.push('pause'),
    onStop: () => pressed.push('stop'),
  });
  const other = await rig.open();
  const [ours, theirs] = await Promise.all([desktop, other].map((one) => one.capture(indicator.bounds)));
  for (const x of [150, 210]) await rig.person.click(offsetBy({ x, y: 10 }, indicator.bounds));
  await eventually(() => expect(pressed).toEqual(['pause', 'stop']));
  await indicator.hide();
  expect(ours).not.toEqual(theirs);
  expect(ours).toEqual(await other.capture(indicator.bounds));
  await other.close();
});

test('a clipboard too long for one transfer is read whole', async () => {
  const text = 'Grüße '.repeat(400_000);
  spawn('xclip', ['-selection', 'clipboard'], {
    env: rig.env,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).stdin.end(text);
  await eventually(async () => expect((await desktop.readClipboard()) === text).toBe(true));
});

test('each monitor is listed', async () => {
  await rig.run('xrandr', '--setmonitor', 'left', '640/170x800/210+0+0', 'screen');
  await rig.run('xrandr', '--setmonitor', 'right', '640/170x800/210+640+0', 'none');
  expect((await desktop.monitors()).map(({ name, bounds }) => `${name} ${bounds.x}`).toSorted()).toEqual([
    'left 0',
    'right 640',
  ]);
});
