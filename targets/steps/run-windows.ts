import { createHash } from 'node:crypto';
import type { Baseline } from '../../artifacts-schema/journal.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { matches, type Values } from '../../artifacts-schema/template.ts';
import { identityOf, isOfProcess } from './journal.ts';
import type { Watch } from './session.ts';
import { Hopeless, Unmet } from './waiting.ts';

export const describeWindow = ({ title, application, kind }: WindowInfo): string =>
  title === '' || kind === 'popup'
    ? `a ${kind === 'popup' ? 'menu' : 'window'} of ${application}`
    : `"${title}"`;

export const describeEvidence = ({ titles, application, kind }: WindowEvidence): string =>
  kind === 'popup' ? `the menu of ${application}` : `the window "${titles[0]}" of ${application}`;

export const fitsWindow = (evidence: WindowEvidence, values: Values, window: WindowInfo): boolean =>
  window.application === evidence.application &&
  window.kind === evidence.kind &&
  evidence.titles.some((title) => matches(title, values, window.title));

export function evidenceOf({ windows }: Watch, name: string): WindowEvidence {
  const evidence = windows[name];
  if (!evidence) throw new Hopeless(`The pack has no window "${name}".`);
  return evidence;
}

/** The open windows that a pack's window can be. Menus have no identity of their own, so any of them can. */
export function candidatesFor(watch: Watch, stack: WindowInfo[], name: string): WindowInfo[] {
  const evidence = evidenceOf(watch, name);
  if (evidence.kind === 'popup') return stack.filter((window) => fitsWindow(evidence, watch.values, window));
  return stack.filter((window) => identityOf(window) === watch.journal.bindings.get(name));
}

/** An application may take its only window down and put it up again, as when it changes its layout. */
const remapMs = 1000;

export function windowFor(watch: Watch, stack: WindowInfo[], name: string): WindowInfo {
  const [window] = candidatesFor(watch, stack, name);
  if (window) return window;
  const evidence = evidenceOf(watch, name);
  const unmet = new Unmet(`It needs ${describeEvidence(evidence)}, which is not open.`);
  const hasQuit =
    watch.journal.bindings.has(name) &&
    !stack.some(({ pid }) => isOfProcess(watch.journal.bindings.get(name), pid));
  if (hasQuit) unmet.patienceMs = remapMs;
  throw unmet;
}

/** An application may close one window just before it opens the next. */
export class Gone extends Unmet {
  override patienceMs = 1000;
}

/** That the application of a window which the run has met still has any window. */
export function expectApplication(watch: Watch, stack: WindowInfo[], name: string): void {
  const { application } = evidenceOf(watch, name);
  const met = [...watch.journal.bindings.keys()].some(
    (bound) => watch.windows[bound]?.application === application,
  );
  if (met && !stack.some((window) => window.application === application))
    throw new Gone(`${application} has closed.`);
}

export const isBound = ({ journal }: Watch, window: WindowInfo): boolean =>
  [...journal.bindings.values()].includes(identityOf(window));

/** Takes up a window that appeared during the run although no step waited for it, as on one branch of several. */
export function adoptIfOpen(watch: Watch, stack: WindowInfo[], name: string): void {
  if (candidatesFor(watch, stack, name).length > 0) return;
  const isNew = (window: WindowInfo) =>
    !watch.journal.openAtStart.has(identityOf(window)) && !isBound(watch, window);
  const [window, ...others] = stack.filter(
    (other) => isNew(other) && fitsWindow(evidenceOf(watch, name), watch.values, other),
  );
  if (window && others.length === 0)
    watch.journal.note({ kind: 'bound', window: name, id: identityOf(window) });
}

/** A dialog or window that the run's applications have put up and that the pack does not know. */
export function strangerIn(watch: Watch, stack: WindowInfo[]): WindowInfo | undefined {
  const ours = stack.filter((window) => isBound(watch, window));
  const ambient = Object.values(watch.windows).filter(({ origin }) => origin === 'ambient');
  return stack.find((window) => {
    if (!['main', 'dialog'].includes(window.kind) || window.minimized || isBound(watch, window)) return false;
    if (ambient.some((evidence) => fitsWindow(evidence, watch.values, window))) return false;
    const isNew = !watch.journal.openAtStart.has(identityOf(window));
    return ours.some(
      ({ id, application, pid }) =>
        window.owner === id || (isNew && window.application === application && window.pid === pid),
    );
  });
}

/** Names a stranger by its title and, where they can be read, its words. */
export async function describeStranger({ desktop }: Watch, window: WindowInfo): Promise<string> {
  const labels = await desktop.accessibility.elements(window, { roles: ['label', 'static'] });
  const words = labels
    .map(({ name }) => name.replaceAll(/\s+/g, ' '))
    .join(' ')
    .trim()
    .slice(0, 300);
  return `${describeWindow(window)}${words && ` (${words})`}`;
}

export const digestOf = (title: string): string =>
  createHash('sha256').update(title).digest('base64url').slice(0, 16);

/** Editors mark a document that has unsaved changes in its title. */
export const unsavedMark = /^[*•●]\s?|\s?[*•●](?=\s[-–—]\s|$)/u;

export function titlesIn({ journal }: Watch, stack: WindowInfo[], digest = digestOf): Baseline['titles'] {
  return Object.fromEntries(
    [...journal.bindings].flatMap(([name, id]) =>
      stack.filter((window) => identityOf(window) === id).map(({ title }) => [name, digest(title)]),
    ),
  );
}

/** Tells which document a window shows, whether or not that has been changed. */
export const documentDigest = (title: string): string => digestOf(title.replace(unsavedMark, ''));
