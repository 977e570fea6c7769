// A classic Win32 form. It writes what it holds, and the input that it really got, to the file named by its argument.
import { renameSync, writeFileSync } from 'node:fs';
import koffi from 'koffi';
import { bind, callback, struct, wide } from '../../../targets/native/ffi.ts';
import { rectOf } from '../../../targets/windows/hwnd.ts';
import { gdi32, kernel32, user32, writtenText } from '../../../targets/windows/win32.ts';

const more = bind('user32.dll', {
  AppendMenuW: ['int', 'intptr', 'uint', 'intptr', 'str16'],
  CreateMenu: ['intptr'],
  CreatePopupMenu: ['intptr'],
  IsDialogMessageW: ['int', 'intptr', 'void *'],
  MessageBoxW: ['int', 'intptr', 'str16', 'str16', 'uint'],
  SendMessageW: ['intptr', 'intptr', 'uint', 'intptr', 'str16'],
  SetFocus: ['intptr', 'intptr'],
  GetFocus: ['intptr'],
  TranslateMessage: ['int', 'void *'],
});
const { Sleep } = bind('kernel32.dll', { Sleep: ['void', 'uint'] });
const [file, title = 'Form', left = '100'] = process.argv.slice(2);
const controls: Record<string, number> = {};
const events: string[] = [];

function report() {
  const entries = Object.entries(controls);
  const textOf = (control) => writtenText((out, size) => user32.GetWindowTextW(control, out, size), 8192);
  const texts = Object.fromEntries(entries.map(([name, control]) => [name, textOf(control)]));
  const places = Object.fromEntries(entries.map(([name, control]) => [name, rectOf(control)]));
  writeFileSync(`${file}.new`, JSON.stringify({ pid: process.pid, texts, places, events }));
  renameSync(`${file}.new`, file);
}

// prettier-ignore
const WindowClass = struct({
  style: 'uint', procedure: 'void *', extra: 'int64', program: 'intptr', icon: 'intptr', cursor: 'intptr',
  background: 'intptr', menu: 'intptr', name: 'void *',
});

function register(className: string, colour: number, handle) {
  const procedure = callback(
    ['intptr', 'intptr', 'uint', 'intptr', 'intptr'],
    (...message) => handle(...message) ?? user32.DefWindowProcW(...message),
  );
  const [program, background, name] = [
    kernel32.GetModuleHandleW(null),
    gdi32.CreateSolidBrush(colour),
    wide(className),
  ];
  user32.RegisterClassW(
    WindowClass.create({ style: 0x8, procedure, program, background, name: koffi.address(name) }),
  );
}

// prettier-ignore
const pointerMessages = {
  0x201: 'left down', 0x202: 'left up', 0x203: 'left double', 0x204: 'right down', 0x205: 'right up',
  0x207: 'middle down', 0x208: 'middle up', 0x20b: 'extra down', 0x20c: 'extra up',
};
register('Canvas', 0x996633, (window, message, first, second) => {
  const held = [first & 8 && 'Control', first & 4 && 'Shift'].filter(Boolean);
  if (pointerMessages[message])
    events.push([pointerMessages[message], `${second & 0xffff},${second >> 16}`, ...held].join(' '));
  if (message === 0x201) more.SetFocus(window);
  if (message === 0x20a || message === 0x20e)
    return (events.push(`${message === 0x20a ? 'wheel' : 'side wheel'} ${(first >> 16) / 120}`), 0);
});

const commands = {
  1: () => events.push('saved'),
  10: () => more.MessageBoxW(form, 'Are you sure?', 'Question', 1),
  11: () => Sleep(1000),
};
let lastFocus = 0;
register('Form', 0xf0f0f0, (_window, message, first) => {
  const [code, id] = [first >>> 16, first & 0xffff];
  if (message === 0x111 && code === 0) commands[id]?.();
  // As a dialog does, it gives the focus back to the control that had it.
  if (message === 0x6 && id !== 0 && lastFocus) return (more.SetFocus(lastFocus), 0);
  if (message === 0x10) process.exit(0);
});

const [bar, menu] = [more.CreateMenu(), more.CreatePopupMenu()];
more.AppendMenuW(menu, 0, 1, '&Save\tCtrl+S');
more.AppendMenuW(bar, 0x10, menu, '&File');
const form = user32.CreateWindowExW(0, 'Form', title, 0x10cf0000, Number(left), 100, 520, 460, 0, bar, 0, 0);

function add(
  name: string,
  kind: string,
  text: string,
  style: number,
  [x, y, width, height]: number[],
  id = 0,
) {
  controls[name] = user32.CreateWindowExW(
    0,
    kind,
    text,
    0x50000000 + style,
    x,
    y,
    width,
    height,
    form,
    id,
    0,
    0,
  );
}
const [tabStop, field] = [0x10000, 0x810080];
add('nameLabel', 'static', '&Name', 0, [10, 12, 80, 20]);
add('name', 'edit', '', field, [100, 10, 200, 24]);
add('pinLabel', 'static', 'PIN', 0, [10, 42, 80, 20]);
add('pin', 'edit', '', field + 0x20, [100, 40, 200, 24]);
add('notes', 'edit', '', field + 0x1044, [10, 70, 290, 70]);
add('urgent', 'button', 'Urgent', tabStop + 3, [10, 150, 90, 24], 9);
add('save', 'button', 'Save', tabStop + 1, [10, 180, 90, 26], 1);
add('ask', 'button', 'Ask', tabStop, [110, 180, 90, 26], 10);
add('stall', 'button', 'Stall', tabStop, [210, 180, 90, 26], 11);
add('void', 'button', 'Void', 0x8000000, [110, 150, 90, 24], 12);
add('list', 'listbox', '', 0x810001, [320, 10, 170, 100], 13);
add('canvas', 'Canvas', '', 0, [10, 220, 480, 170]);
for (let row = 1; row <= 500; row++) more.SendMessageW(controls.list, 0x180, 0, `Row ${row}`);
more.SetFocus((lastFocus = controls.name));

const message = Buffer.alloc(48);
report();
while (user32.GetMessageW(message, 0, 0, 0) > 0) {
  if (!more.IsDialogMessageW(form, message)) {
    more.TranslateMessage(message);
    user32.DispatchMessageW(message);
  }
  if (Object.values(controls).includes(more.GetFocus())) lastFocus = more.GetFocus();
  // Only once it has no input left, or typing would be as slow as the disk.
  if (!user32.PeekMessageW(message, 0, 0x100, 0x20e, 0)) report();
}
