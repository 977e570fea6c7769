// Prints what the accessibility thread makes of two windows of this process: Wine shows no other's menus.
import { bind } from '../../../targets/native/ffi.ts';
import { rectOf } from '../../../targets/windows/hwnd.ts';
import { user32 } from '../../../targets/windows/win32.ts';
import { faults, liveObjects } from './com-server.ts';
import { serveTree } from './ui-automation-stand-in.ts';

const { AppendMenuW, CreateMenu, SetFocus } = bind('user32.dll', {
  AppendMenuW: ['int', 'intptr', 'uint', 'intptr', 'str16'],
  CreateMenu: ['intptr'],
  SetFocus: ['intptr', 'intptr'],
});
const open = (menu = 0) => user32.CreateWindowExW(0, 'static', '', 0x10cf0000, 0, 0, 600, 400, 0, menu, 0, 0);

const bar = CreateMenu();
AppendMenuW(bar, 0x10, CreateMenu(), '&File');
AppendMenuW(bar, 0x1, 1, 'Save && &close\tCtrl+W');
const [classic, modern] = [open(bar), open()];
SetFocus(modern);

const customer = { type: 50004, name: 'Customer', label: 'Customer:', value: 'Ada', at: [100, 40, 200, 20] };
const row = (name: string, y: number, offscreen: boolean) => ({
  ...{ type: 50007, name, offscreen, selected: true, at: [10, y, 300, 20] },
  children: [{ type: 50020, name: `${name} total`, at: [200, y, 50, 20] }],
});
const notes = {
  type: 50030,
  name: 'Notes',
  text: 'one\r\ntwo',
  selection: [5, 7],
  focused: true,
  at: [10, 130, 300, 60],
};
const { fetched } = serveTree({
  ...{ type: 50032, name: 'Orders', window: modern, at: [0, 0, 600, 400] },
  children: [
    { type: 50037, name: 'Title bar', at: [0, 0, 600, 20] },
    { type: 50032, name: 'Its dialog', window: classic, at: [0, 0, 600, 400] },
    {
      ...{ type: 50026, name: 'Details', at: [0, 30, 400, 170] },
      children: [
        customer,
        { type: 50004, name: 'PIN', password: true, value: 'hunter2', at: [100, 70, 200, 20] },
        { type: 50002, name: 'Urgent', toggle: 1, disabled: true, at: [100, 100, 80, 20] },
        notes,
      ],
    },
    {
      type: 50008,
      name: 'Lines',
      at: [10, 210, 300, 40],
      children: [row('Near', 210, false), row('Far', 900, true)],
    },
  ],
});

let served;
(await import('../../../targets/windows/accessibility/thread.ts')).run({
  serve: (methods) => (served = methods),
});
const ask = (query: string, ...values) => served[query](Date.now() + 60_000, ...values) ?? null;

const elements = ask('elements', modern, rectOf(modern));
const held = liveObjects();
ask('elements', modern, rectOf(modern));
const report = {
  elements,
  leaked: liveObjects() - held,
  fetched: [...new Set(fetched)],
  at: ask('elementAt', modern, { x: 110, y: 45 }),
  focused: ask('focused', modern),
  changed: ((customer.value = 'Grace'), ask('refresh', elements[1])),
  gone: (Object.assign(customer, { gone: true }), ask('refresh', elements[1])),
  menuBar: ((customer.parent.parent.children[1].window = 0), ask('elements', classic, rectOf(classic))),
  faults,
};
process.stdout.write(JSON.stringify(report));
