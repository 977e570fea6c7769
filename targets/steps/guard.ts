import { centreOf, contains, grow, intersection } from '../../artifacts-schema/geometry.ts';
import { type Element, isWholeScreen, type WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { namesARow, type Target } from '../../artifacts-schema/target.ts';
import { fits } from '../perception/element-evidence.ts';
import { windowAt } from '../window-stack.ts';
import { expectEffect } from './effects.ts';
import { findByPicture } from './find-by-sight.ts';
import { describeElement, describeTarget, locate, neighboursFor } from './locate.ts';
import { type Located, NotSingledOut } from './located.ts';
import * as windows from './run-windows.ts';
import type { Watch } from './session.ts';
import { Hopeless, Unmet, unmetBy } from './waiting.ts';
import { hasWholeDesktop } from './whole-screen.ts';

/** Where a step may act. `spot` is the control to point at, and `focus` the one that keys will go to. */
export type Clearance = {
  stack: WindowInfo[];
  window: WindowInfo;
  spot?: Located;
  onto?: Located;
  focus?: Element;
};

/** Input that commits nothing and would let a guard pass. */
export type Remedy =
  | { kind: 'activate'; window: WindowInfo }
  | { kind: 'focus'; spot: Located }
  | { kind: 'dismiss'; spot: Located }
  | { kind: 'seek'; window: WindowInfo; target: Target; isInView: () => Promise<boolean> }
  | { kind: 'reopen'; window: string };

export class Remediable extends Unmet {
  readonly remedy: Remedy;

  constructor(message: string, remedy: Remedy, cause?: Unmet) {
    super(message, { cause });
    this.remedy = remedy;
  }
}

export function expectUncovered(
  stack: WindowInfo[],
  { window, point }: Pick<Located, 'window' | 'point'>,
): void {
  const top = windowAt(stack, point);
  // What was found on the screen itself was found in the pixels that are on top.
  if (top?.id === window.id || isWholeScreen(window)) return;
  const message = `${top ? windows.describeWindow(top) : 'Something'} covers the control.`;
  throw window.kind === 'popup' || top?.kind === 'popup'
    ? new Unmet(message)
    : new Remediable(message, { kind: 'activate', window });
}

class OutOfView extends Unmet {}

/** A control that has scrolled out of its pane still reports a place, where another one is drawn. */
async function expectOnTop(
  { desktop }: Watch,
  { window, point }: Located,
  element: Element,
  what: string,
): Promise<void> {
  const hit = await desktop.accessibility.elementAt(window, point, element);
  const isAbove = (inner: Element, outer: Element) =>
    inner.ancestry.some(({ role, name }) => role === outer.role && name === outer.name);
  if (hit && (hit.handle === element.handle || isAbove(hit, element))) return;
  if (await desktop.accessibility.isCutOffAt?.(element, point))
    throw new OutOfView(`It found ${what}, which is scrolled out of view.`);
  if (!hit) return;
  const isBeyondItsTable = element.role === 'table cell' && /filler|pane/.test(hit.role);
  if (isAbove(element, hit) && !isBeyondItsTable) return;
  throw new OutOfView(`The ${hit.role} "${hit.name}" lies over ${what}.`);
}

async function clearSpot(
  watch: Watch,
  stack: WindowInfo[],
  name: string,
  target: Target,
  toRead = false,
): Promise<Located> {
  const spot = await locate(watch, windows.candidatesFor(watch, stack, name), target);
  const what = describeTarget(target, watch.values);
  if (spot.element && !toRead && !spot.element.states.includes('enabled'))
    throw new Unmet(`It found ${what}, which is disabled.`);
  expectUncovered(stack, spot);
  if (spot.element) await expectOnTop(watch, spot, spot.element, what);
  return spot;
}

const mayBeScrolledAway = (error: unknown): error is Unmet =>
  error instanceof OutOfView || (error instanceof NotSingledOut && error.matches === 0);

/** As `clearSpot`, with scrolling as the remedy for a row that is not in view. */
async function clearRow(watch: Watch, stack: WindowInfo[], step: Step, target: Target): Promise<Located> {
  const look = () => clearSpot(watch, stack, step.window, target, step.action.kind === 'read');
  return look().catch((error: unknown) => {
    if (!namesARow(target) || !mayBeScrolledAway(error)) throw error;
    const window = windows.windowFor(watch, stack, step.window);
    const isInView = async () => !mayBeScrolledAway(await unmetBy(look()));
    throw new Remediable(error.message, { kind: 'seek', window, target, isInView }, error);
  });
}

/** A commit and a drag act only on what was seen, and never on a place that was worked out. */
function expectFirmEvidence(watch: Watch, { commits, action }: Step, target: Target, spot: Located): void {
  if (!(commits && spot.estimated) && !(action.kind === 'drag' && (spot.redrawn || spot.estimated))) return;
  const what = describeTarget(target, watch.values);
  throw new Unmet(`It found ${what} in another size, and will not guess where to act beside it.`);
}

/** A list of suggestions that our typing brought up would swallow the next click. */
async function expectNoSuggestions(watch: Watch, stack: WindowInfo[], window: WindowInfo): Promise<void> {
  const popup = stack.find((other) => other.kind === 'popup' && other.application === window.application);
  if (!popup || window.kind === 'popup' || watch.journal.finished.at(-1)?.action.kind !== 'type') return;
  const field = await watch.desktop.accessibility.focused(window);
  if (field && intersection(grow(field.bounds, 12), popup.bounds)) {
    const spot: Located = { window, area: field.bounds, point: centreOf(field.bounds), by: 'accessibility' };
    expectUncovered(stack, spot);
    throw new Remediable('A list of suggestions is in the way.', { kind: 'dismiss', spot });
  }
}

async function hasFocus(
  watch: Watch,
  window: WindowInfo,
  target: Target,
  focus: Element | undefined,
): Promise<boolean> {
  const { element: evidence, picture } = target;
  if (!focus || !evidence) return false;
  const around = await neighboursFor(watch, window, evidence, [focus]);
  if (!fits(evidence, watch.values, focus, around)) return false;
  const pictured = picture && (await findByPicture(watch, window, picture));
  return !pictured || pictured.some(({ point }) => contains(focus.bounds, point));
}

/** Enter presses the default button, and is lost while that is disabled. */
async function expectEnterAccepted({ desktop }: Watch, window: WindowInfo, { action }: Step): Promise<void> {
  if (action.kind !== 'key' || action.key !== 'Enter' || window.kind !== 'dialog') return;
  const buttons = await desktop.accessibility.elements(window, { roles: ['push button'] });
  const lacking = buttons.find(({ states }) => states.includes('default') && !states.includes('enabled'));
  if (lacking) throw new Unmet(`Enter would press "${lacking.name}", which is disabled.`);
}

async function clearKeyboard(
  watch: Watch,
  stack: WindowInfo[],
  window: WindowInfo,
  step: Step,
): Promise<Clearance> {
  const { target, action } = step;
  if (!target?.element) {
    const spot = target?.picture || target?.sheet ? await locate(watch, [window], target) : undefined;
    return {
      stack,
      window,
      spot,
      focus: action.kind === 'type' ? await watch.desktop.accessibility.focused(window) : undefined,
    };
  }
  const focus = await watch.desktop.accessibility.focused(window);
  if (await hasFocus(watch, window, target, focus)) return { stack, window, focus };
  const message = `It needs the focus to be in ${describeElement(target.element, watch.values)}${focus ? `, and it is in the ${focus.role} "${focus.label ?? focus.name}"` : ''}.`;
  // A click would move the caret, which matters unless the whole field is about to be replaced.
  if (action.kind === 'type' && action.mode === 'insert') throw new Unmet(message);
  const spot = await clearSpot(
    watch,
    stack,
    step.window,
    target.picture ? { picture: target.picture } : target,
  );
  const editable = spot.element?.states.includes('editable') ?? action.kind === 'type';
  throw editable ? new Remediable(message, { kind: 'focus', spot }) : new Unmet(message);
}

function expectSameDocument(watch: Watch, name: string, window: WindowInfo): void {
  const before = watch.journal.titlesAtPause?.[name];
  if (before === undefined || before === windows.documentDigest(window.title)) return;
  throw new Hopeless(`While the run was paused, its window became ${windows.describeWindow(window)}.`);
}

/** One look at everything that must hold before a step acts. It sends no input, and throws `Unmet`. */
export async function checkGuard(watch: Watch, step: Step): Promise<Clearance> {
  const { action, target } = step;
  const stack = await watch.desktop.windows();
  windows.adoptIfOpen(watch, stack, step.window);
  const stranger = windows.strangerIn(watch, stack);
  if (stranger)
    throw new Unmet(
      `A window that was never taught is open: ${await windows.describeStranger(watch, stranger)}.`,
    );
  if (
    windows.evidenceOf(watch, step.window).kind === 'popup' &&
    windows.candidatesFor(watch, stack, step.window).length === 0
  ) {
    throw new Remediable('The menu is not open.', { kind: 'reopen', window: step.window });
  }
  const window = windows.windowFor(watch, stack, step.window);
  expectSameDocument(watch, step.window, window);

  const byKeyboard = action.kind === 'key' || action.kind === 'type';
  const menuOpen = stack.some(
    ({ kind, application }) => kind === 'popup' && application === window.application,
  );
  // A panel takes clicks and never the focus.
  const clicksWithoutFocus = menuOpen || (window.kind === 'shell' && hasWholeDesktop(watch));
  if ((byKeyboard || !clicksWithoutFocus) && (await watch.desktop.focusedWindow()) !== window.id) {
    const message = `${windows.describeWindow(window)} does not have the focus.`;
    throw isWholeScreen(window) ? new Unmet(message) : new Remediable(message, { kind: 'activate', window });
  }
  const expectNeeds = () => Promise.all((step.needs ?? []).map((need) => expectEffect(watch, stack, need)));
  if (byKeyboard || !target) {
    await expectNeeds();
    const clearance = await clearKeyboard(watch, stack, window, step);
    await expectEnterAccepted(watch, window, step);
    return clearance;
  }

  await expectNoSuggestions(watch, stack, window);
  const spot = await clearRow(watch, stack, step, target);
  expectFirmEvidence(watch, step, target, spot);
  // Last, since reading them at every look would slow the application that is being waited for.
  await expectNeeds();
  const onto =
    action.kind === 'drag' && action.onto
      ? await clearSpot(watch, stack, action.onto.window, action.onto.target)
      : undefined;
  return { stack, window: spot.window, spot, onto };
}

/** Pixels have no handle to ask after, so a commit or a row that was found by sight must be found in the same place again. */
export async function confirmBySight(
  watch: Watch,
  { commits, target }: Step,
  { spot }: Clearance,
): Promise<void> {
  if (!target || !spot || spot.element || !(commits || namesARow(target))) return;
  const again = await locate(watch, [spot.window], target);
  if (!contains(grow(spot.area, 2), centreOf(again.area)))
    throw new Unmet('The control moved just as it was about to act.');
}

/** The last look, after the pointer has moved and just before the input that counts. */
export async function confirmClearance(
  watch: Watch,
  { window, spot }: Clearance,
  byPointer: boolean,
): Promise<void> {
  const { desktop } = watch;
  const [stack, element, focused] = await Promise.all([
    desktop.windows(),
    spot?.element && desktop.accessibility.refresh(spot.element),
    desktop.focusedWindow(),
  ]);
  const now = stack.find(({ id }) => id === window.id);
  const moved = now?.bounds.x !== window.bounds.x || now.bounds.y !== window.bounds.y;
  if (moved || windows.strangerIn(watch, stack))
    throw new Unmet('The windows changed just as it was about to act.');
  if (!byPointer && focused !== window.id)
    throw new Unmet(`${windows.describeWindow(window)} lost the focus.`);
  if (byPointer && spot) expectUncovered(stack, spot);
  if (!spot?.element) return;
  if (
    element?.name !== spot.element.name ||
    !contains(element.bounds, spot.point) ||
    !element.states.includes('enabled')
  ) {
    throw new Unmet('The control changed just as it was about to act.');
  }
}
