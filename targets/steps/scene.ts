import { centreOf, contains, type Rect, union } from '../../artifacts-schema/geometry.ts';
import type { Scene, SceneWindow } from '../../artifacts-schema/operations/scene.ts';
import { type Element, isWholeScreen, type WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { collage, encodeOpaquePng, type Pixels } from '../perception/pixels.ts';
import type { Desktop } from '../desktop.ts';
import { captureWindow } from '../window-stack.ts';
import { checkGuard, Remediable } from './guard.ts';
import { identityOf, type Journal } from './journal.ts';
import { documentDigest, isBound, strangerIn, titlesIn } from './run-windows.ts';
import type { Session, Watch } from './session.ts';
import { awaitStillness } from './stillness.ts';
import { Hopeless, Unmet, unmetBy } from './waiting.ts';
import { withWholeScreen } from './whole-screen.ts';

const cellRoles = ['table cell', 'list item', 'tree item'];
const inPlainView = 'A secret is in plain view, so the screen is not shown to a model.';

const untaughtNames = ({ journal, windows }: Watch) =>
  [...journal.bindings]
    .filter(([name, id]) => id !== '' && !Object.hasOwn(windows, name))
    .map(([name]) => name);

function release(watch: Watch): void {
  for (const window of untaughtNames(watch)) watch.journal.note({ kind: 'bound', window, id: '' });
}

/** Each of them stops every guard until it has a name. One that opens later still does. */
function takeUpStrangers(watch: Watch, stack: WindowInfo[], prefix: string, wholeDesktop: boolean): void {
  const isFree = (window: WindowInfo) =>
    ['main', 'dialog', 'shell'].includes(window.kind) && !isBound(watch, window);
  const next = () => (wholeDesktop ? stack.find(isFree) : strangerIn(watch, stack));
  for (let count = 1, stranger; (stranger = next()); count++)
    watch.journal.note({ kind: 'bound', window: `${prefix}-${count}`, id: identityOf(stranger) });
}

function expectSameDocuments(watch: Watch, stack: WindowInfo[]): void {
  const titles = titlesIn(watch, stack, documentDigest);
  const before = Object.entries(watch.journal.titlesAtPause ?? {});
  if (before.some(([name, title]) => (titles[name] ?? title) !== title))
    throw new Hopeless('A person changed its windows, which is not for a model to work around.');
}

async function describe(
  { desktop: { accessibility } }: Watch,
  name: string,
  window: WindowInfo,
): Promise<SceneWindow> {
  const [tree, focus] = await Promise.all([
    accessibility.elements(window),
    window.focused ? accessibility.focused(window) : undefined,
  ]);
  const listed = tree.filter(({ role }) => cellRoles.includes(role));
  // A large table gives its cells only when they are asked for by role.
  const isBare = ({ role, bounds }: Element) =>
    /^(table|tree table|tree|list|list box)$/.test(role) &&
    !listed.some((cell) => contains(bounds, centreOf(cell.bounds)));
  const cells = tree.some(isBare) ? await accessibility.elements(window, { roles: cellRoles }) : listed;
  const elements = [...tree.filter(({ role }) => !cellRoles.includes(role)), ...cells];
  return { name, window, elements, focus };
}

function showsSecret({ secrets, values }: Watch, windows: SceneWindow[]): boolean {
  const texts = windows.flatMap(({ window, elements, focus }) => [
    window.title,
    ...[...elements, ...(focus ? [focus] : [])].flatMap(({ name, label = '', value = '' }) => [
      name,
      label,
      value,
    ]),
  ]);
  return secrets.some((name) => values[name] && texts.some((text) => text.includes(values[name] ?? '')));
}

/** All that is not in one of the `shown` windows is black. */
async function pictureOf(
  desktop: Desktop,
  stack: WindowInfo[],
  shown: WindowInfo[],
  area: Rect,
): Promise<Pixels> {
  const layers = shown.toReversed().map(async (window) => ({
    pixels: await captureWindow(desktop, stack, window),
    at: window.bounds,
  }));
  return collage(area, await Promise.all(layers));
}

export async function survey(session: Session, prefix: string, wholeDesktop: boolean): Promise<Scene> {
  if (wholeDesktop) session = { ...session, desktop: withWholeScreen(session.desktop) };
  const { desktop, journal, hands } = session;
  if (journal.exposed) throw new Hopeless(inPlainView);
  // What the last action opened may not have been painted yet, or may still be sliding in.
  const front = wholeDesktop && (await desktop.windows()).find(({ focused }) => focused);
  if (front) await awaitStillness(session, front);
  const stack = await desktop.windows();
  expectSameDocuments(session, stack);
  release(session);
  takeUpStrangers(session, stack, prefix, wholeDesktop);
  const bound = stack.filter((window) => window.kind !== 'popup' && isBound(session, window));
  const isOurMenu = ({ kind, application, pid }: WindowInfo) =>
    kind === 'popup' &&
    (wholeDesktop ||
      bound.some((window) => window.application === application && window.pid === (pid ?? window.pid)));
  const shown = stack.filter((window) => !window.minimized && (bound.includes(window) || isOurMenu(window)));
  const [top] = shown;
  if (!top) throw new Hopeless('None of its windows is showing.');
  const screen = shown.find(isWholeScreen);
  await hands.ready(screen ?? top);

  const nameOf = (window: WindowInfo) =>
    window.kind === 'popup'
      ? undefined
      : [...journal.bindings].find(([, id]) => id === identityOf(window))?.[0];
  const area = shown.map(({ bounds }) => bounds).reduce(union);
  const [windows, png] = await Promise.all([
    Promise.all(
      shown.map((window, index) => describe(session, nameOf(window) ?? `${prefix}-menu-${index}`, window)),
    ),
    (screen ? desktop.capture(area) : pictureOf(desktop, stack, shown, area)).then(encodeOpaquePng),
  ]);
  if (showsSecret(session, windows)) throw new Hopeless(inPlainView);
  return { windows, area, png };
}

export async function handBack(watch: Watch, onlyIf?: Step[]): Promise<void> {
  const journal = untaughtNames(watch).reduce(
    (supposed: Journal, name) => supposed.supposing(name, ''),
    watch.journal,
  );
  const looks = await Promise.all(
    (onlyIf ?? []).map((step) => unmetBy(checkGuard({ ...watch, journal }, step))),
  );
  const passes = (unmet?: Unmet) => !unmet || (unmet instanceof Remediable && unmet.remedy.kind === 'focus');
  if (onlyIf && !looks.some(passes)) throw new Unmet('No known step can be taken yet.');
  release(watch);
}
