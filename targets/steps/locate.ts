import { centreOf, contains, intersection, offsetBy, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { ElementEvidence, Target } from '../../artifacts-schema/target.ts';
import { fill, matches, parametersIn, type Values } from '../../artifacts-schema/template.ts';
import { matching, neighbourRoles } from '../perception/element-evidence.ts';
import { findByPicture, findByText, findSheet, scaled } from './find-by-sight.ts';
import { type Located, NotSingledOut } from './located.ts';
import { countNamesakes, rowsInView } from './rows.ts';
import { describeWindow } from './run-windows.ts';
import type { Watch } from './session.ts';

/** Shows a pattern with the run's values in it, and its wildcards as dots. */
export const spelled = (pattern: string, values: Values): string =>
  fill(pattern, { ...values, '*': '…', '#': '…' });

export function describeElement({ role, name, label, row }: ElementEvidence, values: Values): string {
  const quote = (lead: string, pattern?: string) => (pattern ? ` ${lead}"${spelled(pattern, values)}"` : '');
  return `the ${role}${quote('', name)}${quote('labelled ', label)}${quote('in the row of ', row)}`;
}

export function describeTarget({ element, text, caption }: Target, values: Values): string {
  if (element) return describeElement(element, values);
  if (text !== undefined && caption !== undefined)
    return `"${caption}" on the line of "${spelled(text, values)}"`;
  return text === undefined ? 'the control in the picture' : `the text "${spelled(text, values)}"`;
}

export async function neighboursFor(
  { desktop, values }: Watch,
  window: WindowInfo,
  evidence: ElementEvidence,
  candidates: Element[],
): Promise<Element[]> {
  const roles = neighbourRoles(evidence);
  const allLabelled = evidence.row === undefined && candidates.every(({ label }) => label);
  if (roles.length === 0 || allLabelled) return [];
  // Describing every cell of a table is slow, and a row is known by the one that names it.
  const row = evidence.label === undefined ? evidence.row : undefined;
  const name = row === undefined ? undefined : (text: string) => matches(row, values, text);
  return desktop.accessibility.elements(window, { roles, name });
}

export async function findElements(
  watch: Watch,
  window: WindowInfo,
  evidence: ElementEvidence,
): Promise<Element[]> {
  const { role, name: pattern } = evidence;
  const name = pattern === undefined ? undefined : (text: string) => matches(pattern, watch.values, text);
  const candidates = await watch.desktop.accessibility.elements(window, { roles: [role], name });
  const around = await neighboursFor(watch, window, evidence, candidates);
  return matching(evidence, watch.values, candidates, around);
}

/** A control that has grown alike in both directions is on a screen of another scale. Otherwise it was resized. */
function scaleOf({ width, height }: Rect, { size }: Target): number {
  const [across, down] = size ? [width / size.width, height / size.height] : [1, 1];
  return Math.abs(across / down - 1) <= 0.04 ? across : 1;
}

function placeIn(window: WindowInfo, element: Element, target: Target): Located[] {
  const { bounds } = element;
  const area = intersection(bounds, window.bounds);
  if (!area) return [];
  const point = target.offset
    ? offsetBy(scaled(target.offset, scaleOf(bounds, target)), bounds)
    : centreOf(area);
  return contains(area, point) ? [{ window, area, point, by: 'accessibility', element }] : [];
}

async function findIn(watch: Watch, window: WindowInfo, target: Target): Promise<Located[]> {
  const { element: evidence, text, picture } = target;
  if (evidence) {
    const found = (await findElements(watch, window, evidence)).flatMap((element) =>
      placeIn(window, element, target),
    );
    // Where the application does describe its controls, a look-alike in the pixels is not the one meant.
    if (found.length > 0 || (await watch.desktop.accessibility.elementAt(window, centreOf(window.bounds))))
      return found;
  }
  const sheets = target.sheet ? await findSheet(watch, window) : [];
  if (sheets.length > 0) return sheets;
  const pictured =
    picture && parametersIn(text ?? '').length === 0
      ? await findByPicture(watch, window, picture, 'or read')
      : [];
  const found =
    pictured.length === 0 && text !== undefined ? await findByText(watch, window, target) : pictured;
  return found.filter(({ point }) => contains(window.bounds, point));
}

/** What a target was looked for among, for whoever has to see why it was not found. */
async function alsoRans(watch: Watch, window: WindowInfo, target: Target): Promise<Rect[]> {
  if (!target.element) return (await rowsInView(watch, window, target)).map(({ area }) => area);
  const alike = await watch.desktop.accessibility.elements(window, { roles: [target.element.role] });
  return alike.map(({ bounds }) => bounds);
}

/** Finds the one control that a target means, in any of `windows`. */
export async function locate(watch: Watch, windows: WindowInfo[], target: Target): Promise<Located> {
  const found = (await Promise.all(windows.map((window) => findIn(watch, window, target)))).flat();
  const [first] = found;
  const count =
    first?.element && found.length === 1
      ? await countNamesakes(watch, first.window, first.element, target)
      : 0;
  if (first && found.length === 1 && count <= 1) return first;
  const [what, where] = [
    describeTarget(target, watch.values),
    [...new Set(windows.map(describeWindow))].join(' or '),
  ];
  if (!first) {
    const others = await Promise.all(windows.map((window) => alsoRans(watch, window, target)));
    throw new NotSingledOut(`It cannot find ${what} in ${where}.`, others.flat(), 0);
  }
  const places = found.slice(0, 5).map(({ point }) => `(${point.x}, ${point.y})`);
  const total = Math.max(count, found.length);
  throw new NotSingledOut(
    `${total} controls in ${where} match ${what}, at ${places.join(', ')}${count > 1 ? ' and out of view' : ''}. It will not choose between them.`,
    found.map(({ area }) => area),
    total,
  );
}
