import { offsetBy } from '../../../artifacts-schema/geometry.ts';
import type { ElementState } from '../../../artifacts-schema/screen.ts';
import { ask, clientRectOf, has, styleOf, writtenRect } from '../hwnd.ts';
import { user32, writtenText } from '../win32.ts';
import { captionOf, type Control, type Description, statesOf, withLineFeeds } from './tree.ts';

// Windows carries these messages, and the memory that they name, from one process to another.
const messages = { text: 0xd, textLength: 0xe, selection: 0xb0, passwordCharacter: 0xd2, check: 0xf0 };
const listMessages = {
  selected: 0x187,
  text: 0x189,
  textLength: 0x18a,
  count: 0x18b,
  top: 0x18e,
  rect: 0x198,
};

export type Reading = Pick<Description, 'role'> &
  Partial<Pick<Description, 'name' | 'value' | 'selection'>> & {
    flags?: Partial<Record<ElementState, unknown>>;
    parts?: () => Control[];
  };

export const textOf = (window: number): string =>
  writtenText(
    (out, size) => ask(window, messages.text, size, out),
    (ask(window, messages.textLength) ?? 0) + 1,
  );

function edit(window: number): Reading {
  const [style, multiline, password, readOnly] = [styleOf(window), 0x4, 0x20, 0x800];
  const flags = { editable: !has(style, readOnly), multiline: has(style, multiline) };
  if (has(style, password) || ask(window, messages.passwordCharacter))
    return { role: 'password text', flags };
  const text = textOf(window);
  const [start, end] = [new Uint32Array(1), new Uint32Array(1)];
  ask(window, messages.selection, start, end);
  const offsetOf = ([units]: Uint32Array) => withLineFeeds(text.slice(0, units)).length;
  return {
    role: 'text',
    value: withLineFeeds(text),
    selection: { start: offsetOf(start), end: offsetOf(end) },
    flags,
  };
}

// prettier-ignore
const buttonRoles: Record<number, string> = {
  2: 'check box', 3: 'check box', 4: 'radio button', 5: 'check box', 6: 'check box', 7: 'panel', 9: 'radio button',
};

function button(window: number): Reading {
  const [type, defaultType] = [styleOf(window) & 0xf, 1];
  return {
    role: buttonRoles[type] ?? 'push button',
    name: captionOf(textOf(window)),
    flags: { checked: ask(window, messages.check) === 1, default: type === defaultType },
  };
}

function label(window: number): Reading {
  const [style, pictureTypes, literal] = [styleOf(window), [0x3, 0xe, 0xf], 0x80];
  if (pictureTypes.includes(style & 0x1f)) return { role: 'image' };
  return {
    role: 'label',
    name: withLineFeeds(has(style, literal) ? textOf(window) : captionOf(textOf(window))),
  };
}

function itemsInView(list: number): Control[] {
  const [style, ownerDrawn, hasStrings] = [styleOf(list), 0x30, 0x40];
  const textAt = (index: number) =>
    writtenText(
      (out) => ask(list, listMessages.text, index, out),
      (ask(list, listMessages.textLength, index) ?? 0) + 256,
    );
  const { x, y, width, height } = clientRectOf(list);
  const count = ask(list, listMessages.count) ?? 0;
  const items: Control[] = [];
  for (let index = ask(list, listMessages.top) ?? count; index < count; index++) {
    const place = writtenRect((out) => ask(list, listMessages.rect, index, out));
    if (place.height === 0 || place.y >= height || place.x >= width) break;
    const description = {
      handle: `${list}:${index}`,
      role: 'list item',
      name: style & ownerDrawn && !has(style, hasStrings) ? '' : textAt(index),
      states: statesOf({ enabled: true, selected: ask(list, listMessages.selected, index) }),
      bounds: offsetBy(place, { x, y }),
    };
    items.push({ description });
  }
  return items;
}

const list = (window: number): Reading => ({ role: 'list', parts: () => itemsInView(window) });

const comboBox = (window: number): Reading => ({ role: 'combo box', value: textOf(window) });

const readers: Record<string, (window: number) => Reading> = {
  edit,
  button,
  static: label,
  listbox: list,
  combolbox: list,
  combobox: comboBox,
  comboboxex32: comboBox,
  msctls_statusbar32: (window) => ({ role: 'status bar', name: textOf(window) }),
};

/** The class that a window's own was made from: Delphi's `TEdit` and Visual Basic's text box are both `edit`. */
export const baseClassOf = (window: number): string =>
  writtenText((out, size) => user32.RealGetWindowClassW(window, out, size)).toLowerCase();

/** Reads one of Windows' own controls by its messages. Nothing for any other window. */
export const readStandardControl = (window: number): Reading | undefined =>
  readers[baseClassOf(window)]?.(window);
