import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { centreOf, offsetBy } from '../../artifacts-schema/geometry.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { eventually, until } from '../support/until.ts';
import type { Feature, Form, Rig } from './rig.ts';

/** What every backend must do, judged by what the form really received. */
export function desktopContract(startRig: () => Promise<Rig>, lacks: Feature[] = []) {
  let rig: Rig, desktop: Desktop, form: Form, places;
  const testOf = (...needs: Feature[]) => (needs.some((need) => lacks.includes(need)) ? test.skip : test);

  beforeAll(async () => {
    rig = await startRig();
    desktop = await rig.open();
  }, 240_000);
  beforeEach(async () => {
    form = await rig.openForm();
    ({ places } = await form.read());
  });
  afterEach(() => form.close());
  afterAll(async () => {
    await desktop?.close();
    await rig?.stop();
  });

  const onCanvas = (x: number, y: number) => offsetBy({ x, y }, places.canvas);
  const expectEvents = (events: string[]) =>
    eventually(async () => expect((await form.read()).events).toEqual(events));
  const expectText = (texts) =>
    eventually(async () => expect((await form.read()).texts).toMatchObject(texts));
  const type = (text: string) => desktop.input.type(text, async () => {});
  const windowOfKind = (kind) =>
    until(async () => (await desktop.windows()).find((one) => one.kind === kind));
  const named = (window, role: string, name: string) =>
    until(
      async () =>
        (await desktop.accessibility.elements(window, { roles: [role], name: (its) => its === name }))[0],
    );

  async function click(at, button: 'left' | 'right' = 'left') {
    await desktop.input.move(at);
    for (const down of [true, false]) await desktop.input.button(button, down);
  }

  test('clicks, drags and the wheel arrive where they were aimed', async () => {
    await click(onCanvas(5, 7), 'right');
    await desktop.input.button('left', true);
    await desktop.input.move(onCanvas(90, 40));
    await desktop.input.button('left', false);
    await desktop.input.wheel({ x: 0, y: 2 });
    await expectEvents([
      'right down 5,7',
      'right up 5,7',
      'left down 5,7',
      'left up 90,40',
      'wheel -1',
      'wheel -1',
    ]);
  });

  test('a capture has the true colours, and is black off the screen', async () => {
    const colourAt = async (at) => [...(await desktop.capture({ ...at, width: 1, height: 1 })).data];
    await eventually(async () => expect(await colourAt(onCanvas(9, 9))).toEqual([0x33, 0x66, 0x99, 255]));
    expect(await colourAt({ x: -30_000, y: 0 })).toEqual([0, 0, 0, 255]);
  });

  testOf('keyboard')('typing is exact, and ends when told to', async () => {
    await type('a_b:c@d <É> 北京');
    let allowed = 2;
    const stopped = desktop.input.type('12345', async () => {
      if (allowed-- === 0) throw new Error('stop');
    });
    await expect(stopped).rejects.toThrow('stop');
    await type('.');
    await expectText({ name: 'a_b:c@d <É> 北京12.' });
  });

  testOf('keyboard')('a held key modifies a click, and is released as a leftover', async () => {
    // The pointer goes first, as in a step: Wine forgets injected modifiers when it enters a window.
    await desktop.input.move(onCanvas(5, 7));
    await desktop.caughtUp(form.window, AbortSignal.timeout(10_000));
    await desktop.input.key('Control', true);
    await click(onCanvas(5, 7));
    await expectEvents(['left down 5,7 Control', 'left up 5,7 Control']);
    expect((await desktop.heldInput()).keys).toEqual(['Control']);
    await desktop.releaseLeftovers({ keys: ['Control'], buttons: [] });
    await eventually(async () => expect(await desktop.heldInput()).toEqual({ keys: [], buttons: [] }));
  });

  testOf('windows')('a dialog is on top, focused, and of its owner’s application', async () => {
    await click(centreOf(places.ask));
    const { id, application, pid } = form.window;
    await eventually(async () =>
      expect(await windowOfKind('dialog')).toMatchObject({
        title: 'Question',
        owner: id,
        application,
        pid,
        focused: true,
      }),
    );
    expect(await desktop.focusedWindow()).toBe((await windowOfKind('dialog')).id);
  });

  testOf('accessibility')('controls have their role, label, value, selection and state', async () => {
    const { accessibility } = desktop;
    await type('a🙂b');
    const field = { role: 'text', label: 'Name', value: 'a🙂b', selection: { start: 4, end: 4 } };
    await eventually(async () => expect(await accessibility.focused(form.window)).toMatchObject(field));
    expect(await accessibility.elementAt(form.window, centreOf(places.pin))).toMatchObject({
      role: 'password text',
    });
    expect((await named(form.window, 'push button', 'Void')).states).not.toContain('enabled');
    const box = await named(form.window, 'check box', 'Urgent');
    await click(centreOf(box.bounds));
    await eventually(async () => expect((await accessibility.refresh(box)).states).toContain('checked'));
  });

  testOf('accessibility')('of a long list, only the rows in view are given', async () => {
    await eventually(async () => {
      const rows = await desktop.accessibility.elements(form.window, { roles: ['table cell', 'list item'] });
      const names = rows.map(({ name }) => name);
      expect(names).toEqual(expect.arrayContaining(['Row 1', 'Row 2', 'Row 3']));
      expect(names).not.toContain('Row 40');
    });
  });

  testOf('menus', 'windows')('an open menu is a popup with its own items, and no obstacle', async () => {
    await click(centreOf((await named(form.window, 'menu', 'File')).bounds));
    const popup = await windowOfKind('popup');
    expect(popup).toMatchObject({ application: form.window.application, owner: form.window.id });
    const item = await named(popup, 'menu item', 'Save');
    expect(await desktop.obstacle(form.window)).toBeUndefined();
    await click(centreOf(item.bounds));
    await expectEvents(['saved']);
  });

  testOf('person')('a person’s input is reported in order, and ours never', async () => {
    const seen = [];
    const stop = await desktop.onPersonInput((event) => seen.push(event));
    await type('ours');
    await click(centreOf(places.name));
    await rig.person.press('Shift', 'a');
    await rig.person.click(onCanvas(5, 7));
    await eventually(() =>
      expect(seen.filter(({ down }) => down)).toMatchObject([
        { key: 'Shift' },
        { key: 'a', text: 'A', modifiers: ['Shift'] },
        { button: 'left', at: onCanvas(5, 7) },
      ]),
    );
    stop();
  });

  testOf('person', 'holdPresses')('a held press is inspected, and then arrives once', async () => {
    const inspected = [];
    const stop = await desktop.holdPresses(async (at) => void inspected.push(at));
    await rig.person.click(onCanvas(5, 7));
    await expectEvents(['left down 5,7', 'left up 5,7']);
    stop();
    expect(inspected).toEqual([onCanvas(5, 7)]);
  });

  testOf('claim')('the lock has one holder, and ends with it', async () => {
    const other = await rig.open();
    expect(other.id).toBe(desktop.id);
    expect(await other.claim()).toBeDefined();
    expect(await desktop.claim()).toBeUndefined();
    await other.close();
    (await until(() => desktop.claim()))();
  });

  testOf('indicator', 'windows')('the indicator takes no focus and is in no list', async () => {
    const before = await desktop.windows();
    const indicator = await desktop.showIndicator({ onPause() {}, onStop() {} });
    await type('x');
    await expectText({ name: 'x' });
    expect(await desktop.windows()).toEqual(before);
    await indicator.hide();
  });
}
