import { centreOf, contains, intersection, offsetBy, type Point } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { ElementEvidence, Picture, Target } from '../../artifacts-schema/target.ts';
import { fill, matches, parametersIn, type Values } from '../../artifacts-schema/template.ts';
import { matching, neighbourRoles } from '../perception/element-evidence.ts';
import { findPicture } from '../perception/find-picture.ts';
import { findText } from '../perception/find-text.ts';
import { describeWindow } from './run-windows.ts';
import type { Watch } from './session.ts';
import { Unmet } from './waiting.ts';

export type Located = {
  window: WindowInfo;
  point: Point;
  by: 'accessibility' | 'text' | 'picture';
  element?: Element;
};

/** Shows a pattern with the run's values in it, and its wildcards as dots. */
export const spelled = (pattern: string, values: Values): string =>
  fill(pattern, { ...values, '*': '…', '#': '…' });

export function describeElement({ role, name, label, row }: ElementEvidence, values: Values): string {
  const quote = (lead: string, pattern?: string) => (pattern ? ` ${lead}"${spelled(pattern, values)}"` : '');
  return `the ${role}${quote('', name)}${quote('labelled ', label)}${quote('in the row of ', row)}`;
}

export function describeTarget({ element, text }: Target, values: Values): string {
  if (element) return describeElement(element, values);
  return text === undefined ? 'the control in the picture' : `the text "${spelled(text, values)}"`;
}

export async function neighboursFor(
  { desktop }: Watch,
  window: WindowInfo,
  evidence: ElementEvidence,
): Promise<Element[]> {
  const roles = neighbourRoles(evidence);
  return roles.length === 0 ? [] : desktop.accessibility.elements(window, { roles });
}

export async function findElements(
  watch: Watch,
  window: WindowInfo,
  evidence: ElementEvidence,
): Promise<Element[]> {
  const { role, name: pattern } = evidence;
  const name = pattern === undefined ? undefined : (text: string) => matches(pattern, watch.values, text);
  const [candidates, around] = await Promise.all([
    watch.desktop.accessibility.elements(window, { roles: [role], name }),
    neighboursFor(watch, window, evidence),
  ]);
  return matching(evidence, watch.values, candidates, around);
}

export async function findByPicture(
  watch: Watch,
  window: WindowInfo,
  { image, point }: Picture,
): Promise<Located[]> {
  const [frame, picture] = await Promise.all([watch.desktop.capture(window.bounds), watch.picture(image)]);
  return (await findPicture(frame, picture)).map((place) => {
    const scale = place.width / picture.width;
    const inWindow = offsetBy({ x: Math.round(point.x * scale), y: Math.round(point.y * scale) }, place);
    return { window, point: offsetBy(inWindow, window.bounds), by: 'picture' };
  });
}

async function findByText(
  watch: Watch,
  window: WindowInfo,
  template: string,
  offset?: Point,
): Promise<Located[]> {
  const text = fill(template, watch.values);
  const { matches: places, unsure } = await findText(await watch.desktop.capture(window.bounds), text);
  if (unsure.length > 0)
    throw new Unmet(`Some text in ${describeWindow(window)} cannot be told apart from "${text}".`);
  return places.map((place) => ({
    window,
    point: offsetBy(offset ? offsetBy(offset, place) : centreOf(place), window.bounds),
    by: 'text',
  }));
}

async function findIn(watch: Watch, window: WindowInfo, target: Target): Promise<Located[]> {
  const { element: evidence, offset, text, picture } = target;
  if (evidence) {
    const found = (await findElements(watch, window, evidence)).flatMap((element): Located[] => {
      const visible = intersection(element.bounds, window.bounds);
      const point = visible && (offset ? offsetBy(offset, element.bounds) : centreOf(visible));
      return point && contains(visible, point) ? [{ window, point, by: 'accessibility', element }] : [];
    });
    // Where the application does describe its controls, a look-alike in the pixels is not the one meant.
    if (found.length > 0 || (await watch.desktop.accessibility.elementAt(window, centreOf(window.bounds))))
      return found;
  }
  const pictured =
    picture && parametersIn(text ?? '').length === 0 ? await findByPicture(watch, window, picture) : [];
  return pictured.length === 0 && text !== undefined ? findByText(watch, window, text, offset) : pictured;
}

/** Finds the one control that a target means, in any of `windows`. */
export async function locate(watch: Watch, windows: WindowInfo[], target: Target): Promise<Located> {
  const found = (await Promise.all(windows.map((window) => findIn(watch, window, target)))).flat();
  const [only] = found;
  if (only && found.length === 1) return only;
  const [what, where] = [
    describeTarget(target, watch.values),
    [...new Set(windows.map(describeWindow))].join(' or '),
  ];
  if (!only) throw new Unmet(`It cannot find ${what} in ${where}.`);
  const places = found.slice(0, 5).map(({ point }) => `(${point.x}, ${point.y})`);
  throw new Unmet(
    `${found.length} controls in ${where} match ${what}, at ${places.join(', ')}. It will not choose between them.`,
  );
}
