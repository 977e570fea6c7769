import type { Element } from '../../artifacts-schema/screen.ts';
import type { ElementEvidence } from '../../artifacts-schema/target.ts';
import { literal, namesIn } from '../../artifacts-schema/template.ts';
import { ancestryOf, labelOf, matching, rowOf } from '../../targets/perception/element-evidence.ts';
import { isMultiline } from './entries.ts';
import type { Parameters } from './parameters.ts';
import { withCountersFree } from './patterns.ts';

/** Roles that say nothing of what is drawn at a given point inside them. */
export const isContainer = ({ role }: Element): boolean =>
  /^(filler|panel|frame|dialog|window|unknown|section|viewport|canvas|drawing area|table|tree table|list|list box|page tab list|tool bar|menu bar|document.*|.* pane)$/.test(
    role,
  );

const isItem = ({ role }: Element) =>
  /^(table cell|list item|tree item|icon|page tab|link|label|static)$/.test(role);

/** Controls whose name is whatever they hold at the moment. */
const isNamedByContent = ({ role, name, value, states, ancestry }: Element) =>
  role === 'combo box' ||
  (role === 'toggle button' && ancestry.slice(0, 2).some((parent) => parent.role === 'combo box')) ||
  (states.includes('editable') && name === value && role !== 'table cell');

function nameOf(element: Element, parameters: Parameters): string {
  const { name, role } = element;
  const place = `on the ${role} that was used`;
  if (isItem(element) || Object.values(parameters.declared).includes(name))
    return withCountersFree(parameters.picked(name, place));
  // A value that is one word of a button's or a menu item's name is more likely chance than meant.
  const [parameter] = namesIn(parameters.bind(name, place));
  const value = parameters.declared[parameter ?? ''];
  const meant =
    parameter !== undefined &&
    value !== undefined &&
    parameters.ask({ text: name, value, parameters: [parameter] }, place);
  return meant ? parameters.bind(name, place) : withCountersFree(literal(name));
}

/** The parameter whose value marks the row that a control is in. */
function rowParameter(element: Element, tree: Element[], parameters: Parameters): string | undefined {
  const inRows = element.ancestry.some(({ role }) => /table|list/.test(role));
  const repeated = tree.some(
    (other) =>
      other !== element &&
      other.handle !== element.handle &&
      other.role === element.role &&
      other.name === element.name &&
      other.name !== '',
  );
  if (!inRows && !repeated) return undefined;
  const cells = rowOf(element, tree).filter(({ name }) => Object.values(parameters.declared).includes(name));
  const [cell] = cells.toSorted((a, b) => b.name.length - a.name.length);
  if (!cell) return undefined;
  const place = `in the row of the ${element.role} that was used`;
  const template = parameters.bind(cell.name, place);
  // A small number is in many rows by chance.
  const slight = /^\d{1,2}$/.test(cell.name);
  return !slight ||
    parameters.ask({ text: cell.name, value: cell.name, parameters: namesIn(template) }, place)
    ? template
    : undefined;
}

/** From the left, and numbers last: a row's position stays where it is when the rows move. */
function namesFirst(cells: Element[]): Element[] {
  const isNumber = ({ name }: Element) => Number(/^\P{L}{0,3}$/u.test(name));
  return cells.toSorted((a, b) => isNumber(a) - isNumber(b) || a.bounds.x - b.bounds.x);
}

/** Ever more detailed descriptions of a control. */
function descriptionsOf(element: Element, tree: Element[], parameters: Parameters): ElementEvidence[] {
  const { role } = element;
  const ancestry = ancestryOf(element);
  const caption = labelOf(element, tree);
  const label = caption === undefined ? undefined : withCountersFree(literal(caption));
  const name = element.name === '' || isNamedByContent(element) ? undefined : nameOf(element, parameters);
  const row = namesIn(name ?? '').length === 0 ? rowParameter(element, tree, parameters) : undefined;
  if (row !== undefined && role === 'table cell' && label !== undefined)
    return [{ role, label, row, ancestry }];

  const plain: ElementEvidence = {
    role,
    name,
    row,
    ancestry,
    label: name === undefined && (element.label || !isMultiline(element)) ? label : undefined,
  };
  const within = element.ancestry.find((ancestor) => ancestor.name !== '')?.name;
  const cells = row === undefined ? rowOf(element, tree) : [];
  const neighbours = namesFirst(cells).map((other) => ({ ...plain, row: literal(other.name) }));
  // The other cells of a row would not be the same for another value.
  const fixed = namesIn(name ?? '').length === 0;
  return [
    plain,
    // In a table, the text beside a control is just its row's last cell, which another row may share tomorrow.
    ...(element.ancestry.some((ancestor) => ancestor.role === 'table row') && name !== undefined
      ? []
      : [{ ...plain, label }]),
    { ...plain, within: within && literal(within) },
    ...(fixed ? neighbours : []),
  ];
}

/** The least that tells a control from all others in its window, or else its plain description. */
export function describeElement(
  element: Element,
  tree: Element[],
  parameters: Parameters,
): { evidence: ElementEvidence; unique: boolean } {
  const all = tree.some(({ handle }) => handle === element.handle)
    ? tree
    : [...tree.filter((other) => !isSame(other, element)), element];
  const descriptions = descriptionsOf(element, all, parameters);
  const unique = descriptions.find((evidence) => {
    const found = matching(evidence, parameters.values, all, all);
    return found.length === 1 && found[0]?.handle === element.handle;
  });
  return { evidence: unique ?? descriptions[0] ?? { role: element.role }, unique: unique !== undefined };
}

/** A table makes its cells anew each time that it is asked for them. */
export const isSame = (a: Element, b: Element): boolean =>
  a.handle === b.handle ||
  (a.role === b.role && a.name === b.name && a.bounds.x === b.bounds.x && a.bounds.y === b.bounds.y);
