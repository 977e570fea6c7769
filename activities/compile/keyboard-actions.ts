import { contains, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { labelOf } from '../../targets/perception/element-evidence.ts';
import { sheetIn } from '../../targets/perception/field-box.ts';
import { isContainer } from './element-target.ts';
import { type Act, type Entry, isMultiline } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import type { TypedBox } from './typed-box.ts';
import type { Doing, Workbench } from './workbench.ts';

type KeyAct = Extract<Act, { kind: 'key' }>;

/** A shortcut belongs to the window. Any other key means what the focused control takes it to mean. */
const isShortcut = ({ key, modifiers }: KeyAct) =>
  /^F\d|^Escape$/.test(key) ||
  modifiers.includes('Alt') ||
  (key.length === 1 && modifiers.length > 0 && !'acvx'.includes(key));

export async function pressing(
  { demonstration, windows, targets }: Workbench,
  act: KeyAct,
  view: View,
  previous?: Act,
): Promise<Doing> {
  const { key, modifiers, times, window } = act;
  const action: Action = {
    kind: 'key',
    key,
    modifiers: modifiers.length > 0 ? modifiers : undefined,
    times: times > 1 ? times : undefined,
  };
  const event = firstEventOf(act);
  const inMenu = demonstration
    .sceneBefore(event)
    ?.views.some((open) => open.window.kind === 'popup' && windows.openerOf(open)?.kind !== 'type');
  if (inMenu || isShortcut(act)) return { action };
  const justTyped = previous?.kind === 'type' && previous.window.id === window.id ? previous : undefined;
  // A cell's editor has no identity of its own, and the step before has just read it back.
  const focus = justTyped?.transient
    ? undefined
    : ((await demonstration.focusBefore(event, window)) ?? justTyped?.field);
  return {
    target: focus && !isContainer(focus) ? await targets.ofFocus(focus, view) : undefined,
    action,
  };
}

function nameOfField(field: Element, tree: Element[]): string {
  const own = field.label ?? (field.name === field.value ? '' : field.name);
  return own || (isMultiline(field) ? '' : (labelOf(field, tree) ?? ''));
}

export async function typing(
  { demonstration, parameters, targets }: Workbench,
  entry: Entry,
  view: View,
  typedBox?: TypedBox,
): Promise<Doing> {
  const { field, transient, mode, readBack } = entry;
  const text = parameters.typed(entry, field ? nameOfField(field, await demonstration.elements(view)) : '');
  const multiline = isMultiline(field) && !transient && field?.role !== 'paragraph';
  const action = { kind: 'type', text, mode, multiline, readBack } as const;
  if (field) {
    const focus =
      transient && field.role !== 'table cell'
        ? await demonstration.focusBefore(firstEventOf(entry), entry.window)
        : field;
    return { target: focus && (await targets.ofFocus(focus, view)), action };
  }
  const picture = typedBox && (await targets.picture(view, typedBox.point));
  const frame = typedBox && !typedBox.oneLine ? await demonstration.frame(view) : undefined;
  const blank = frame && sheetIn(frame);
  const sheet = (typedBox && blank && contains(blank, typedBox.point)) || undefined;
  if (!typedBox || !(picture ?? sheet)) return { action };
  const box = relativeTo(typedBox.box, typedBox.point);
  return {
    target: { picture, sheet },
    action: { ...action, mode: typedBox.oneLine ? 'fill' : 'start', box },
  };
}
