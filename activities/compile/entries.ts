import { contains } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import { chordOf, lettersAndDigits } from '../../targets/perception/typed-text.ts';
import type { Demonstration } from './demonstration.ts';
import { type FieldSighting, findField } from './field-finder.ts';
import { firstEventOf, type Gesture, type Typing } from './gestures.ts';

type TypeAction = Extract<Action, { kind: 'type' }>;

/** Typing, together with what accessibility says became of it. */
export type Entry = Typing & Pick<TypeAction, 'mode' | 'readBack'> & FieldSighting;

export type Act = Exclude<Gesture, Typing> | Entry;

export const isMultiline = (element: Element | undefined): boolean =>
  element?.states.includes('multiline') === true;

/** What `after` has in place of the part of `before` that is gone. */
export function insertedBetween(before: string, after: string): string {
  const [old, now] = [Array.from(before), Array.from(after)];
  let head = 0;
  while (head < old.length && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < Math.min(old.length, now.length) - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return now.slice(head, now.length - tail).join('');
}

/** The keys say what was meant, and the field's own value has the last word where they cannot explain it. */
function interpret(entry: Entry): Entry {
  const { field, text, valueBefore = '', valueAfter, masked, secrets, replacedAll, transient } = entry;
  if (!field) return { ...entry, mode: 'insert', readBack: masked ? 'masked' : 'pixels' };
  if (masked) return { ...entry, mode: 'fill', readBack: 'masked' };
  if (transient) return { ...entry, mode: 'insert', readBack: 'exact' };
  const whole = isMultiline(field) && valueBefore === '' && !replacedAll ? 'start' : 'fill';
  const mode = replacedAll || valueBefore === '' || valueAfter === text ? whole : 'insert';
  if (valueAfter === undefined || valueAfter === valueBefore || secrets.length > 0 || valueAfter === text)
    return { ...entry, mode, readBack: 'exact' };
  // A browser's tree, or a busy application, runs behind its keys. If the field really did cut the text short, a run's read-back says so.
  if (text.startsWith(valueAfter)) return { ...entry, mode: whole, readBack: 'exact' };
  if (mode === 'insert' && valueAfter.includes(text)) return { ...entry, mode, readBack: 'exact' };
  if (lettersAndDigits(valueAfter) === lettersAndDigits(text) && lettersAndDigits(text) !== '')
    return { ...entry, mode: whole, readBack: 'reformatted' };
  if (mode === 'insert' && isMultiline(field))
    return { ...entry, text: insertedBetween(valueBefore, valueAfter), mode, readBack: 'exact' };
  return { ...entry, text: valueAfter, mode: whole, readBack: 'exact' };
}

const editingChord =
  /^((Control|Meta)\+a|(Control\+)?(Shift\+)?(Backspace|Delete|Home|End|Arrow(Left|Right)))$/;

/** Whether an act only moves about or erases within a field. */
function staysIn(act: Act, { field, window }: Entry): boolean {
  if (!field || act.window.id !== window.id) return false;
  if (act.kind === 'key')
    return editingChord.test(chordOf(act)) || (isMultiline(field) && /^(Shift\+)?Arrow/.test(chordOf(act)));
  return (
    (act.kind === 'click' || act.kind === 'drag') &&
    act.button === 'left' &&
    contains(field.bounds, act.spot.at)
  );
}

/** Folds a correction, made with the pointer or the arrow keys, into the entry that it corrects. */
function withCorrection(acts: Act[], entry: Entry): Act[] | undefined {
  const index = acts.findLastIndex((act) => !staysIn(act, entry));
  const original = acts[index];
  const { valueAfter } = entry;
  if (original?.kind !== 'type' || !entry.field || original.field?.handle !== entry.field.handle)
    return undefined;
  if (valueAfter === undefined || original.secrets.length + entry.secrets.length > 0) return undefined;
  const text =
    original.mode === 'insert' ? insertedBetween(original.valueBefore ?? '', valueAfter) : valueAfter;
  const events = [...acts.slice(index), entry].flatMap((act) => act.events);
  return [...acts.slice(0, index), { ...original, text, valueAfter, events }];
}

/** Filling a field clears it, so the keys that cleared it in the demonstration are not steps of their own. */
function withClearing(acts: Act[], entry: Entry): Act[] {
  const kept = acts.findLastIndex((act) => act.kind !== 'key' || !staysIn(act, entry)) + 1;
  const clearing = acts.slice(kept);
  const selectedAll = clearing.some((act) => act.kind === 'key' && act.key === 'a');
  const mode = entry.mode === 'start' && selectedAll ? 'fill' : entry.mode;
  if (mode !== 'fill') return [...acts, entry];
  return [
    ...acts.slice(0, kept),
    { ...entry, mode, events: [...clearing.flatMap((act) => act.events), ...entry.events] },
  ];
}

/** One character that went to no field is a key: a menu's mnemonic, or the space that presses a button. */
async function asKey(demonstration: Demonstration, entry: Entry): Promise<Act | undefined> {
  const { text, events, window, field } = entry;
  if (field || entry.secrets.length > 0 || Array.from(text).length !== 1) return undefined;
  const first = firstEventOf(entry);
  const inMenu = demonstration.sceneBefore(first)?.views.some((view) => view.window.kind === 'popup');
  const described = (await demonstration.focusBefore(first, window)) !== undefined;
  if (!inMenu && !described && text !== ' ') return undefined;
  const key = text === ' ' ? 'Space' : text.toLowerCase();
  return {
    kind: 'key',
    events,
    window,
    key,
    modifiers: text === text.toLowerCase() ? [] : ['Shift'],
    times: 1,
  };
}

export async function resolveEntries(demonstration: Demonstration, gestures: Gesture[]): Promise<Act[]> {
  let acts: Act[] = [];
  const taken: FieldSighting[] = [];
  for (const [index, gesture] of gestures.entries()) {
    if (gesture.kind !== 'type') {
      acts.push(gesture);
      continue;
    }
    const next = gestures[index + 1];
    const seen = await findField(demonstration, gesture, next ? firstEventOf(next) : Infinity, taken);
    const entry = interpret({ ...gesture, mode: 'insert', readBack: 'pixels', ...seen });
    taken.push(seen);
    const key = await asKey(demonstration, entry);
    if (key) acts.push(key);
    else if (entry.text !== '' || entry.valueBefore)
      acts = withCorrection(acts, entry) ?? withClearing(acts, entry);
  }
  return acts;
}
