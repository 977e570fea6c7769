import { centreOf, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { ElementEvidence } from '../../artifacts-schema/target.ts';
import { matches, type Values } from '../../artifacts-schema/template.ts';

const headerRoles = ['table column header', 'column header'];
const captionRoles = ['label', 'static'];
const cellRoles = ['table cell', 'list item', 'tree item', ...captionRoles];

/** The roles of the other controls that must be read to test this evidence. */
export function neighbourRoles({ role, label, row }: ElementEvidence): string[] {
  const labelling = role === 'table cell' ? headerRoles : [...captionRoles, role];
  return [...new Set([...(label === undefined ? [] : labelling), ...(row === undefined ? [] : cellRoles)])];
}

const right = (rect: Rect) => rect.x + rect.width;
const bottom = (rect: Rect) => rect.y + rect.height;
const spans = (rect: Rect, y: number) => y >= rect.y && y < bottom(rect);
const onOneLine = (a: Rect, b: Rect) => spans(a, centreOf(b).y) || spans(b, centreOf(a).y);
const inOneColumn = (a: Rect, b: Rect) => a.x < right(b) && b.x < right(a);

// Toolkits let neighbours overlap by a border's width.
const overlap = 4;

function nearest(elements: Element[], gap: (bounds: Rect) => number): Element | undefined {
  return elements
    .filter(({ bounds }) => gap(bounds) >= -overlap)
    .toSorted((a, b) => gap(a.bounds) - gap(b.bounds))[0];
}

/** The label tied to a control; failing that, its column's header, or the caption next to it on the left or above. */
export function labelOf(element: Element, around: Element[]): string | undefined {
  if (element.label) return element.label;
  const own = element.bounds;
  const above = (others: Element[]) =>
    nearest(
      others.filter(({ bounds }) => inOneColumn(bounds, own)),
      (bounds) => own.y - bottom(bounds),
    );
  if (element.role === 'table cell')
    return above(around.filter(({ role }) => headerRoles.includes(role)))?.name;

  // A control of the same kind in between has the better claim to a caption.
  const others = around.filter(
    ({ handle, role, name }) =>
      handle !== element.handle && (role === element.role || (captionRoles.includes(role) && name)),
  );
  const left = nearest(
    others.filter(({ bounds }) => onOneLine(bounds, own)),
    (bounds) => own.x - right(bounds),
  );
  const over = above(others);
  const closeOver = over && own.y - bottom(over.bounds) <= over.bounds.height ? over : undefined;
  return [left, closeOver].find((other) => other && other.role !== element.role)?.name;
}

/** The other cells and labels on a control's line, within the same table if it is in one. */
export function rowOf(element: Element, around: Element[]): Element[] {
  const tableOf = ({ ancestry }: Element) =>
    JSON.stringify(ancestry.slice(ancestry.findIndex(({ role }) => /table$|^list/.test(role))));
  const inTable = element.role === 'table cell';
  return around.filter(
    (other) =>
      other.handle !== element.handle &&
      other.name !== '' &&
      cellRoles.includes(other.role) &&
      onOneLine(other.bounds, element.bounds) &&
      (!inTable || tableOf(other) === tableOf(element)),
  );
}

export function fits(
  evidence: ElementEvidence,
  values: Values,
  element: Element,
  around: Element[],
): boolean {
  const { role, name, label, row, within } = evidence;
  const oneOf = (pattern: string | undefined, texts: () => (string | undefined)[]) =>
    pattern === undefined || texts().some((text) => text !== undefined && matches(pattern, values, text));
  return (
    element.role === role &&
    oneOf(name, () => [element.name]) &&
    oneOf(within, () => element.ancestry.map((ancestor) => ancestor.name)) &&
    oneOf(label, () => [labelOf(element, around)]) &&
    oneOf(row, () => rowOf(element, around).map((other) => other.name))
  );
}

export const ancestryOf = ({ ancestry }: Element): string[] => ancestry.map(({ role }) => role);

/** All the candidates that the evidence could mean. */
export function matching(
  evidence: ElementEvidence,
  values: Values,
  candidates: Element[],
  around: Element[],
): Element[] {
  const fitting = candidates.filter((candidate) => fits(evidence, values, candidate, around));
  const related = fitting.filter((element) => ancestryOf(element).join() === evidence.ancestry?.join());
  // Ancestry is all there is to go on for a control with no words of its own.
  const wordless = [evidence.name, evidence.label, evidence.row].every((words) => !words);
  return related.length > 0 || (wordless && evidence.ancestry) ? related : fitting;
}
