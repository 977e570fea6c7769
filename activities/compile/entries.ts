import { contains } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import { chordOf, lettersAndDigits } from '../../targets/perception/typed-text.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import { firstEventOf, type Gesture, lastEventOf, type Typing } from './gestures.ts';

type TypeAction = Extract<Action, { kind: 'type' }>;

/** Typing, together with what accessibility says became of it. */
export type Entry = Typing &
  Pick<TypeAction, 'mode' | 'readBack'> & {
    field?: Element;
    /** Whether the field appeared only once typing began, as a spreadsheet's cell editor does. */
    transient?: boolean;
    valueBefore?: string;
    valueAfter?: string;
  };

export type Act = Exclude<Gesture, Typing> | Entry;

const isEditable = (element: Element | undefined): element is Element =>
  element?.states.includes('editable') === true;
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

/** The field that took the keys, and what it held before and after. `next` is the first event of the next gesture. */
async function observe(demonstration: Demonstration, typing: Typing, next: number): Promise<Partial<Entry>> {
  const [first, last] = [firstEventOf(typing), lastEventOf(typing)];
  const during = demonstration.focuses.filter(({ id, after }) => after >= first && id < next);
  const later = demonstration.focuses
    .filter(({ id }) => id > next)
    .slice(0, 2)
    .flatMap(({ left, element }) => [left, element]);
  const focusBefore = await demonstration.focusBefore(first, typing.window);
  const holder = later.find((element) => isEditable(element) && element.value?.includes(typing.text));
  const field = [during.at(-1)?.element, during.length === 0 ? (holder ?? focusBefore) : undefined].find(
    isEditable,
  );
  if (!field) return {};

  const isField = (element: Element | undefined) => element?.handle === field.handle;
  const tree = await demonstration.elements(viewOf(demonstration.sceneBefore(first), typing.window));
  const earlier = [focusBefore, ...tree].find(isField);
  const settled = during.findLast(({ after }) => after >= last)?.element;
  // Once the next input has arrived, the field may have been reformatted or cleared by it.
  const confirmed = later.find((element) => isField(element) && element?.value?.includes(typing.text));
  const transient = !earlier && (tree.length > 0 || focusBefore !== undefined);
  return { field, transient, valueBefore: earlier?.value, valueAfter: (settled ?? confirmed)?.value };
}

/** The keys say what was meant, and the field's own value has the last word where they cannot explain it. */
function interpret(entry: Entry): Entry {
  const { field, text, valueBefore = '', valueAfter, masked, secrets, replacedAll, transient } = entry;
  if (!field) return { ...entry, mode: 'insert', readBack: masked ? 'masked' : 'pixels' };
  if (masked) return { ...entry, mode: 'fill', readBack: 'masked' };
  if (transient) return { ...entry, mode: 'insert', readBack: 'exact' };
  const whole = isMultiline(field) && valueBefore === '' && !replacedAll ? 'start' : 'fill';
  const mode = replacedAll || valueBefore === '' || valueAfter === text ? whole : 'insert';
  if (valueAfter === undefined || secrets.length > 0 || valueAfter === text)
    return { ...entry, mode, readBack: 'exact' };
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
  for (const [index, gesture] of gestures.entries()) {
    if (gesture.kind !== 'type') {
      acts.push(gesture);
      continue;
    }
    const next = gestures[index + 1];
    const seen = await observe(demonstration, gesture, next ? firstEventOf(next) : Infinity);
    const entry = interpret({ ...gesture, mode: 'insert', readBack: 'pixels', ...seen });
    const key = await asKey(demonstration, entry);
    if (key) acts.push(key);
    else if (entry.text !== '' || entry.valueBefore)
      acts = withCorrection(acts, entry) ?? withClearing(acts, entry);
  }
  return acts;
}
