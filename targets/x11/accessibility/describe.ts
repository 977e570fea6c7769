import type { Element } from '../../../artifacts-schema/screen.ts';
import type { Node, Reference } from './node.ts';
import { elementStatesIn, hasState } from './vocabulary.ts';

const labelledBy = 2;

async function labelOf(node: Node): Promise<string | undefined> {
  const relations = await node.call<[number, Reference[]][]>('Accessible.GetRelationSet');
  return (await node.related(relations?.find(([kind]) => kind === labelledBy)?.[1][0])?.name()) || undefined;
}

/** Qt counts UTF-16 units and the others count characters; the length that it gives tells which. */
async function selectionIn(node: Node, text: string): Promise<Element['selection']> {
  const [length, caret, count] = await Promise.all([
    node.get<number>('Text.CharacterCount'),
    node.get<number>('Text.CaretOffset'),
    node.call<number>('Text.GetNSelections'),
  ]);
  const ends = (count ? await node.call<number[]>('Text.GetSelection', 'i', 0) : undefined) ?? [caret ?? -1];
  if (ends.some((end) => end < 0)) return undefined;
  const offsets =
    length === text.length ? ends : ends.map((end) => Array.from(text).slice(0, end).join('').length);
  return { start: Math.min(...offsets), end: Math.max(...offsets) };
}

async function contentOf(node: Node): Promise<Pick<Element, 'value' | 'selection'>> {
  const [offersText, isEditable, role, hasNumber, isFocused] = await Promise.all([
    node.offers('Text'),
    node.offers('EditableText'),
    node.role(),
    node.offers('Value'),
    node.is('focused'),
  ]);
  // A part of a browser's date field offers text, and leaves it blank.
  const hasText = offersText && !(role === 'spin button' && hasNumber && !isEditable);
  if (!hasText) return hasNumber ? { value: (await node.get<number>('Value.CurrentValue'))?.toString() } : {};
  const value = await node.call<string>('Text.GetText', 'ii', 0, -1);
  return { value, selection: isFocused && value !== undefined ? await selectionIn(node, value) : undefined };
}

async function ancestryOf(node: Node): Promise<Element['ancestry']> {
  const belowWindow = (await node.ancestors()).slice(0, -1);
  return Promise.all(
    belowWindow.map(async (ancestor) => {
      const [role, name] = await Promise.all([ancestor.role(), ancestor.name()]);
      return { role, name };
    }),
  );
}

/** Nothing for a control that has gone or is not showing. Most questions go on its ancestry, unless that is `known`. */
export async function describe(node: Node, known?: Element['ancestry']): Promise<Element | undefined> {
  const [role, name, states, bounds, label, content, ancestry] = await Promise.all([
    node.role(),
    node.name(),
    node.states(),
    node.bounds(),
    labelOf(node),
    contentOf(node),
    known ?? ancestryOf(node),
  ]);
  if (!states || !bounds || !hasState(states, 'showing')) return undefined;
  // Qt does not call its spin boxes editable.
  const takesText =
    role === 'spin button' && !hasState(states, 'editable') && (await node.offers('EditableText'));
  return {
    handle: node.handle,
    role,
    name,
    label,
    ...content,
    states: [...elementStatesIn(states), ...(takesText ? (['editable'] as const) : [])],
    bounds,
    ancestry,
  };
}
