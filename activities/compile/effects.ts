import { centreOf, contains, grow, type Rect, relativeTo, union } from '../../artifacts-schema/geometry.ts';
import type { Element, ElementState } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { fill } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { isHighlighted } from '../../targets/perception/lists.ts';
import {
  changesBeyondFocus,
  countingText,
  isClock,
  isGlowAt,
  withoutDigits,
} from '../../targets/perception/restless.ts';
import type { Pixels } from '../../targets/perception/pixels.ts';
import { type Scene, viewOf } from './demonstration.ts';
import { isSame } from './element-target.ts';
import type { Act } from './entries.ts';
import { messageEffect, outcomeBeneath } from './outcomes.ts';
import { echoPattern, messagePattern } from './patterns.ts';
import type { Workbench } from './workbench.ts';

/** An act, with its window just before it and the screen once the next act was due. */
export type Moment = { act: Act; window: string; before: View; after: Scene | undefined; target?: Target };

/** A field that was filled since the last commit. */
export type Filled = { field: Element; target: Target };

/** The windows that an act opened and that matter: those used later, and those still open at the end. */
export function windowsOpenedBy({ demonstration, windows }: Workbench, { act, after }: Moment): View[] {
  return (after?.views ?? []).filter((view) => {
    if (windows.openerOf(view) !== act) return false;
    if (windows.actsIn(view).length > 0) return true;
    return view.window.kind === 'popup'
      ? act.kind !== 'type'
      : viewOf(demonstration.scenes.at(-1), view.window) !== undefined;
  });
}

function windowEffects(context: Workbench, moment: Moment, commits: boolean): Effect[] {
  const { demonstration, windows } = context;
  const { act, before, after } = moment;
  const effects = windowsOpenedBy(context, moment).map((view): Effect => ({
    kind: 'opened',
    window: windows.nameOf(view),
  }));
  const menuStays =
    before.window.kind === 'popup' && after?.views.some(({ window }) => window.kind === 'popup');
  if (after && !viewOf(after, before.window) && !menuStays)
    effects.push({ kind: 'closed', window: moment.window });
  if (!commits) return effects;
  for (const view of demonstration.sceneBefore(act.events[0] ?? 0)?.views ?? []) {
    const title = viewOf(after, view.window)?.window.title;
    // A mark for unsaved changes is there already whenever a run has made any.
    if (
      title === undefined ||
      title === view.window.title ||
      title.startsWith('*') ||
      windows.actsIn(view).length === 0
    )
      continue;
    effects.push({ kind: 'title', window: windows.nameOf(view), title: echoPattern(title, windows.typed) });
  }
  return effects;
}

/** What became of the control that was clicked: ticked, chosen, unfolded or focused. */
function stateEffect({ act, window, target }: Moment, tree: Element[]): Effect[] {
  const clicked = act.kind === 'click' ? act.spot.element : undefined;
  // The tree from afterwards may be stale, and without this effect a run would undo a box that was already set.
  if (
    act.kind === 'click' &&
    act.count === 1 &&
    clicked &&
    /^(check box|radio button)$/.test(clicked.role) &&
    target?.element
  ) {
    const checked = clicked.role === 'radio button' || !clicked.states.includes('checked');
    return [{ kind: 'element', window, element: target.element, states: { checked } }];
  }
  const now = clicked && tree.find((other) => isSame(other, clicked));
  if (!clicked || !now || !target?.element) return [];
  const has = (state: ElementState) => now.states.includes(state);
  const changed = (['checked', 'expanded'] as const).find(
    (state) => has(state) !== clicked.states.includes(state),
  );
  const state = changed ?? (['selected', 'editable'] as const).find(has);
  if (!state || (state === 'editable' && !has('focused'))) return [];
  return [
    {
      kind: 'element',
      window,
      element: target.element,
      states: state === 'editable' ? { focused: true } : { [state]: has(state) },
    },
  ];
}

/** What a form shows once it has taken a record: its fields emptied, and a message. */
function formEffects(
  { windows, restless }: Workbench,
  window: string,
  filled: Filled[],
  was: Element[],
  now: Element[],
): Effect[] {
  const emptied = filled.filter(
    ({ field, target }) =>
      target.element && !target.picture && now.some(({ handle, value }) => handle === field.handle && !value),
  );
  const effects = emptied
    .flatMap(({ target: { element } }): Effect[] =>
      element ? [{ kind: 'element', window, element, value: '' }] : [],
    )
    .slice(0, 1);
  const ticks = ({ name }: Element) =>
    isClock(name) && was.some((old) => withoutDigits(old.name) === withoutDigits(name));
  // A toast may be about something else, and may be gone before a run looks. It counts only for want of better.
  const roles =
    effects.length > 0 ? /^(label|static|status bar)$/ : /^(label|static|status bar|notification|alert)$/;
  const messages = now
    .filter(({ role, name }) => roles.test(role) && !was.some((old) => old.name === name))
    .filter(
      ({ ancestry }) =>
        effects.length === 0 || !ancestry.some(({ role }) => /^(notification|alert)$/.test(role)),
    )
    .filter((element) => !ticks(element) && !restless.includes(element));
  // Many new labels are a new page, full of data; its first is the likeliest to be a heading.
  const message = messages.find(({ name }) => messagePattern(name, windows.typed) !== undefined);
  if (message) effects.push(messageEffect(window, message, windows.typed));
  return effects;
}

/** Sorts a commit's changes. A number that only counted is its effect for want of any other, and a clock never is. */
async function tellingChanges(was: Pixels, now: Pixels, changes: Rect[]) {
  const telling: Rect[] = [];
  const counters: { change: Rect; text: string; area: Rect }[] = [];
  for (const change of changes) {
    const counting = await countingText(was, now, change);
    if (counting) counters.push({ change, ...counting });
    else telling.push(change);
  }
  if (telling.length > 0) return { telling, counters: counters.map(({ area }) => grow(area, 4)) };
  return { telling: counters.flatMap(({ text, change }) => (isClock(text) ? [] : change)), counters: [] };
}

async function pixelEffect(
  { demonstration, restless }: Workbench,
  { act, window, before, after }: Moment,
  commits: boolean,
): Promise<Effect[]> {
  const [was, now] = await Promise.all([
    demonstration.frame(before),
    demonstration.frame(viewOf(after, before.window)),
  ]);
  if (!was || !now) return [];
  const own =
    act.kind === 'click' && act.spot.element && commits
      ? [grow(relativeTo(act.spot.element.bounds, before.window.bounds), 4)]
      : [];
  const known = restless.areasIn(before.window);
  const pointer =
    act.kind === 'click' && commits && !act.spot.element && relativeTo(act.spot.at, before.window.bounds);
  const changes = (commits ? changesBeyondFocus : changedAreas)(was, now, own)
    .filter((change) => !known.some((area) => contains(area, centreOf(change))))
    .filter((change) => !pointer || !isGlowAt(change, pointer));
  const { telling, counters } = commits
    ? await tellingChanges(was, now, changes)
    : { telling: changes, counters: [] };
  if (telling.length === 0) return [];
  const [ignore, size] = [[...known, ...counters], { width: now.width, height: now.height }];
  return [
    {
      kind: 'redrawn',
      window,
      ...(pointer && { area: telling.reduce(union), size }),
      ...(ignore.length > 0 && { ignore, size }),
    },
  ];
}

/** With no accessibility, a single click that leaves the named entry highlighted has selected it, and no more. */
export async function selectionEffect(
  { demonstration, parameters }: Workbench,
  { act, window, before, after, target }: Moment,
): Promise<Effect | undefined> {
  const { text, caption } = target ?? {};
  if (act.kind !== 'click' || act.count > 1 || act.button !== 'left' || text === undefined || caption)
    return undefined;
  const frame = await demonstration.frame(viewOf(after, before.window));
  if (!frame) return undefined;
  const { matches, unsure } = await findText(frame, fill(text, parameters.values));
  const { y } = relativeTo(act.spot.at, before.window.bounds);
  const entry = [...matches, ...unsure].find((area) => Math.abs(centreOf(area).y - y) <= area.height);
  return entry && isHighlighted(frame, entry) ? { kind: 'chosen', window, text } : undefined;
}

/** What a run must see after an act. It takes the strongest evidence that the demonstration offers. */
export async function effectsOf(
  context: Workbench,
  moment: Moment,
  commits: boolean,
  filled: Filled[],
): Promise<Effect[]> {
  const { act, window, before, after } = moment;
  const structural = windowEffects(context, moment, commits);
  // Typing is read back, and the other acts here may rightly change nothing, as at the end of a list.
  const optional =
    act.kind === 'type' || act.kind === 'scroll' || act.kind === 'hover' || (act.kind === 'key' && !commits);
  if (commits && structural.length > 0 && structural.every(({ kind }) => kind === 'closed'))
    return [...structural, ...(await outcomeBeneath(context, moment))];
  if (structural.length > 0 || optional) return structural;
  const [was, now] = await Promise.all([
    context.demonstration.elements(before),
    context.demonstration.elements(viewOf(after, before.window)),
  ]);
  const described = commits ? formEffects(context, window, filled, was, now) : stateEffect(moment, now);
  return described.length > 0 ? described : pixelEffect(context, moment, commits);
}
