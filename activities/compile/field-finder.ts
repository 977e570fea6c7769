import type { Element } from '../../artifacts-schema/screen.ts';
import { secretMark } from '../../artifacts-schema/trace.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import { firstEventOf, lastEventOf, secretSlot, type Typing } from './gestures.ts';

/** The control that took some keys, and what it held before and after. Empty where there is no accessibility. */
export type FieldSighting = {
  field?: Element;
  /** Whether the field appeared only once typing began, as a spreadsheet's cell editor does. */
  transient?: boolean;
  valueBefore?: string;
  valueAfter?: string;
};

/** Typing that tabs through a whole form can be this many scenes ahead of the application. */
const scenesAhead = 24;

const isEditable = (element: Element | undefined): element is Element =>
  element?.states.includes('editable') === true;

const isSheet = (element: Element | undefined) => isEditable(element) && /^table( cell)?$/.test(element.role);

/** The fields as they were seen after an event, earliest first. */
async function* sightingsAfter(
  demonstration: Demonstration,
  { window }: Typing,
  event: number,
): AsyncGenerator<Element> {
  let scenes = 0;
  for (const later of demonstration.trace.events.filter(({ id }) => id > event)) {
    if (later.kind === 'focus')
      yield* [...(later.fields ?? []), later.left, later.element].filter(isEditable);
    if (later.kind === 'scene')
      yield* (await demonstration.elements(viewOf(later, window))).filter(isEditable);
    if (later.kind === 'scene' && ++scenes === scenesAhead) return;
  }
}

function shows({ text, masked }: Typing, { role, value = '' }: Element): boolean {
  if (masked) return role === 'password text' && value !== '';
  return (
    role !== 'password text' &&
    (text.includes(secretSlot) ? value.includes(secretMark) : value.includes(text))
  );
}

/**
 * Keys can come faster than the focus can be read. The field is then the one that next showed the text, and did
 * not before. `next` is the first event of the next gesture, and `taken` the sightings of the typing before.
 */
export async function findField(
  demonstration: Demonstration,
  typing: Typing,
  next: number,
  taken: FieldSighting[],
): Promise<FieldSighting> {
  const [first, last] = [firstEventOf(typing), lastEventOf(typing)];
  const during = demonstration.focuses.filter(({ id, after }) => after >= first && id < next);
  const focusBefore = await demonstration.focusBefore(first, typing.window);
  const tree = await demonstration.elements(viewOf(demonstration.sceneBefore(first), typing.window));
  const earlierSelf = (field: Element) =>
    [focusBefore, ...tree].find((element) => element?.handle === field.handle);
  const explained = ({ handle, value }: Element) =>
    taken.some(({ field, valueAfter }) => field?.handle === handle && valueAfter === value);

  const watched = during.at(-1)?.element;
  if (during.length > 0 && !isEditable(watched)) return {};
  let holder: Element | undefined;
  for await (const sighting of sightingsAfter(demonstration, typing, last)) {
    const fits = watched
      ? sighting.handle === watched.handle
      : earlierSelf(sighting)?.value !== sighting.value && !explained(sighting);
    holder = fits && shows(typing, sighting) ? sighting : undefined;
    if (holder) break;
  }
  const focusAfter = demonstration.focuses.find(({ id }) => id > last)?.element;
  const cell = (watched ?? holder) ? undefined : [focusBefore ?? focusAfter].find(isSheet);
  if (cell) return { field: { ...cell, role: 'table cell' }, transient: true };
  const field = [watched, holder, focusBefore].find(isEditable);
  if (!field) return {};
  const earlier = earlierSelf(field);
  // Once the next input has arrived, the field may have been reformatted or cleared by it.
  const settled = during.findLast(({ after }) => after >= last)?.element;
  const transient =
    isSheet(field) || isSheet(focusBefore) || (!earlier && (tree.length > 0 || focusBefore !== undefined));
  return { field, transient, valueBefore: earlier?.value, valueAfter: (settled ?? holder)?.value };
}
