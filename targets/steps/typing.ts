import type { Baseline } from '../../artifacts-schema/journal.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import { fill, parametersIn } from '../../artifacts-schema/template.ts';
import { secretMark } from '../../artifacts-schema/trace.ts';
import { lettersAndDigits } from '../perception/typed-text.ts';
import { pressKey } from './perform.ts';
import { describeWindow } from './run-windows.ts';
import type { Session } from './session.ts';
import { Hopeless, Unmet, waitFor } from './waiting.ts';

export type TypeAction = Extract<Action, { kind: 'type' }>;

/** An application that has handled the keys shows them well within this. */
export const readBackMs = 1500;

const withLineFeeds = (text: string) => text.replaceAll(/\r\n?/g, '\n');

const isSecret = ({ secrets }: Session, action: TypeAction) =>
  parametersIn(action.text).some((name) => secrets.includes(name));

/** Quotes a field's text for a message. Part of a secret is a secret too. */
export const quoted = (session: Session, action: TypeAction, text: string): string =>
  isSecret(session, action)
    ? secretMark
    : JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);

export function textFor(session: Session, action: TypeAction): string {
  const text = withLineFeeds(fill(action.text, session.values));
  if (!action.multiline && /[\n\t]/.test(text))
    throw new Hopeless('A line break or tab in the value would leave the field.');
  if (isSecret(session, action) && action.readBack !== 'masked') session.journal.note({ kind: 'exposed' });
  return text;
}

/** Stops at the first key that would go to another window. */
export async function typeInto(
  { hands, desktop, signal }: Session,
  window: WindowInfo,
  text: string,
): Promise<void> {
  await hands.type(text, async () => {
    if ((await desktop.focusedWindow()) !== window.id)
      throw new Unmet(`${describeWindow(window)} lost the focus during typing.`);
  });
  await desktop.caughtUp(window, signal);
}

export async function selectLine({ hands }: Session): Promise<void> {
  await pressKey(hands, 'End');
  await pressKey(hands, 'Home', ['Shift']);
}

async function selectAll({ hands, desktop }: Session): Promise<void> {
  if (desktop.platform !== 'windows')
    return pressKey(hands, 'a', [desktop.platform === 'macos' ? 'Meta' : 'Control']);
  // A classic edit control does not know Control-A.
  await pressKey(hands, 'End', ['Control']);
  await pressKey(hands, 'Home', ['Control', 'Shift']);
}

async function clear(session: Session, field: Element): Promise<void> {
  if (!field.states.includes('multiline')) await selectLine(session);
  else await selectAll(session);
  await pressKey(session.hands, 'Backspace');
}

/** How much of the field is to stay on either side of the text. It throws where typing would spoil a document. */
export function surroundings({ mode }: TypeAction, field: Element | undefined): Baseline['around'] {
  if (!field?.states.includes('editable') || field.role === 'table cell') return undefined;
  const { length } = field.value ?? '';
  if (mode === 'start' && length > 0)
    throw new Unmet(`The ${field.role} was empty in the demonstration, and now holds text.`);
  if (mode !== 'insert') return { head: 0, tail: 0 };
  return field.selection && { head: field.selection.start, tail: length - field.selection.end };
}

const middleOf = (value: string, { head, tail }: NonNullable<Baseline['around']>) =>
  withLineFeeds(value.slice(head, value.length - tail));

export function holds(
  { readBack }: TypeAction,
  text: string,
  value: string,
  around: Baseline['around'],
): boolean {
  if (!around) return withLineFeeds(value).includes(text);
  const typed = middleOf(value, around);
  if (readBack === 'masked') return typed === '' || Array.from(typed).length === Array.from(text).length;
  return readBack === 'reformatted' ? lettersAndDigits(typed) === lettersAndDigits(text) : typed === text;
}

/** What is still to type after an attempt that was broken off. */
function remainder(field: Element, text: string, around: NonNullable<Baseline['around']>): string {
  const typed = middleOf(field.value ?? '', around);
  const { start, end } = field.selection ?? {};
  if (start === around.head && end === around.head + typed.length) return text;
  if (text.startsWith(typed) && start === end && end === around.head + typed.length)
    return text.slice(typed.length);
  throw new Hopeless(`The ${field.role} does not hold the text that was being typed.`);
}

/** Types into a control that accessibility can read, and reads it back. `again` says that an attempt went before. */
export async function typeAndRead(
  session: Session,
  action: TypeAction,
  {
    window,
    focus,
    around,
    again,
  }: { window: WindowInfo; focus?: Element; around: Baseline['around']; again: boolean },
): Promise<void> {
  const { accessibility } = session.desktop;
  const text = textFor(session, action);
  let rest = text;
  if (again && !around)
    throw new Hopeless('Typing was broken off, and what the field held before is not known.');
  if (again && focus && around && action.mode !== 'fill') rest = remainder(focus, text, around);
  else if (focus && around && action.mode === 'fill' && (focus.value || action.readBack === 'masked'))
    await clear(session, focus);
  await typeInto(session, window, rest);

  await waitFor(session, readBackMs, async () => {
    // A spreadsheet's cell hands the focus to an editor at the first key.
    const field = focus && around ? await accessibility.refresh(focus) : await accessibility.focused(window);
    const value = field?.value ?? '';
    const { start = 0, end = 0 } = field?.selection ?? {};
    const suggested =
      start < end && end === value.length && holds(action, text, value.slice(0, start), around);
    if (suggested && text !== '') await pressKey(session.hands, 'Delete');
    else if (holds(action, text, value, around) || (!field && text === '')) return;
    throw new Unmet(
      `It typed ${quoted(session, action, text)}, and the field holds ${quoted(session, action, value)}.`,
    );
  });
}
