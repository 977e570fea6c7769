import type { Baseline } from '../../artifacts-schema/journal.ts';
import type { ElementState, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { anyText, matches } from '../../artifacts-schema/template.ts';
import { firstNumberIn } from '../perception/window-words.ts';
import type { Before } from './before.ts';
import { expectChosen, expectHeld, expectRedrawn } from './effects-by-sight.ts';
import { findByPicture } from './find-by-sight.ts';
import { identityOf } from './journal.ts';
import { describeElement, findElements, spelled } from './locate.ts';
import * as windows from './run-windows.ts';
import type { Watch } from './session.ts';
import { showsMark } from './ticking.ts';
import { Unmet, unmetBy } from './waiting.ts';
import { hasWholeDesktop } from './whole-screen.ts';
import { expectWords } from './words.ts';

/** Returns what shows the effect, where that can differ from one showing to the next. */
type Check<Kind> = (
  watch: Watch,
  stack: WindowInfo[],
  effect: Extract<Effect, { kind: Kind }>,
  before?: Before,
) => Promise<string | void> | string | void;

const newIn = (stack: WindowInfo[], { baseline }: Before) =>
  stack.filter((window) => window.kind !== 'tooltip' && !baseline.windows.includes(identityOf(window)));

const opened: Check<'opened'> = (watch, stack, { window: name }, before) => {
  if (!before) return void windows.windowFor(watch, stack, name);
  // An icon or a shortcut opens another application's window, which the next survey takes up.
  if (hasWholeDesktop(watch)) {
    if (newIn(stack, before).length > 0) return;
    throw new Unmet('It expected a window or menu to open, and none did.');
  }
  const evidence = windows.evidenceOf(watch, name);
  const fresh = stack.filter(
    (window) =>
      windows.fitsWindow(evidence, watch.values, window) &&
      !before.baseline.windows.includes(identityOf(window)),
  );
  const [window] = fresh;
  const what = windows.describeEvidence(evidence);
  if (!window) throw new Unmet(`It expected ${what} to open, and it did not.`);
  if (fresh.length > 1 && evidence.kind !== 'popup')
    throw new Unmet(`It expected ${what} to open, and ${fresh.length} did.`);
  if (watch.journal.bindings.get(name) !== identityOf(window))
    watch.journal.note({ kind: 'bound', window: name, id: identityOf(window) });
};

const closed: Check<'closed'> = (watch, stack, { window: name }) => {
  const [window] = windows.candidatesFor(watch, stack, name);
  if (window) throw new Unmet(`It expected ${windows.describeWindow(window)} to close, and it did not.`);
};

const title: Check<'title'> = (watch, stack, effect, before) => {
  const actual = windows.windowFor(watch, stack, effect.window).title;
  // A wildcard would fit the old title too, and one that is still marked as unsaved.
  const unchanged =
    effect.title.includes(anyText) && before?.baseline.titles[effect.window] === windows.digestOf(actual);
  const unsaved = windows.unsavedMark.test(actual) && !windows.unsavedMark.test(effect.title);
  if (unchanged || unsaved || !matches(effect.title, watch.values, actual)) {
    throw new Unmet(
      `It expected the title to become "${spelled(effect.title, watch.values)}", and it is "${actual}".`,
    );
  }
  return actual;
};

const element: Check<'element'> = async (
  watch,
  stack,
  { window, element: evidence, value, counts, states = {} },
) => {
  const what = describeElement(evidence, watch.values);
  const found = await findElements(watch, windows.windowFor(watch, stack, window), evidence);
  if (found.length === 0) throw new Unmet(`It expected ${what}, which is not showing.`);
  for (const control of found) {
    if (counts && firstNumberIn(control.name) === 0)
      throw new Unmet(`It expected ${what} to count something, and it says "${control.name}".`);
    if (value !== undefined && !matches(value, watch.values, control.value ?? '')) {
      throw new Unmet(
        `It expected ${what} to hold "${spelled(value, watch.values)}", and it holds "${control.value ?? ''}".`,
      );
    }
    for (const [state, wanted] of Object.entries(states)) {
      if (control.states.includes(state as ElementState) === wanted) continue;
      throw new Unmet(`It expected ${what} ${wanted ? 'to' : 'not to'} be ${state}.`);
    }
  }
  return JSON.stringify(found.map((control) => [control.name, control.value]));
};

const picture: Check<'picture'> = async (watch, stack, effect, before) => {
  const window = windows.windowFor(watch, stack, effect.window);
  if ((await findByPicture(watch, window, effect.picture)).length > 0) return;
  const { insteadOf } = effect;
  if (insteadOf && before?.spot && (await showsMark(watch, before.spot, insteadOf, effect.picture))) return;
  throw new Unmet(
    `It expected ${windows.describeWindow(window)} to show its reference picture, and it does not.`,
  );
};

const redrawn: Check<'redrawn'> = (watch, stack, effect, before) => {
  const { application } = windows.evidenceOf(watch, effect.window);
  const counts = (window: WindowInfo) => window.application === application || hasWholeDesktop(watch);
  const hasOpened = () => before !== undefined && newIn(stack, before).some(counts);
  const hasClosed = () => windows.candidatesFor(watch, stack, effect.window).length === 0;
  if (effect.orWindows && (hasClosed() || hasOpened())) return undefined;
  const [was, now] = [before?.baseline.titles, windows.titlesIn(watch, stack)].map(
    (all) => all?.[effect.window],
  );
  if (effect.orTitle && was !== undefined && now !== undefined && was !== now) return undefined;
  return expectRedrawn(watch, stack, effect, before);
};

const checks = {
  opened,
  closed,
  title,
  element,
  picture,
  words: expectWords,
  chosen: expectChosen,
  holds: expectHeld,
  redrawn,
};

/** A digest of how the screen shows the effect, or else `Unmet` is thrown. An `opened` window becomes the run's own. */
export async function expectEffect(
  watch: Watch,
  stack: WindowInfo[],
  effect: Effect,
  before?: Before,
): Promise<string> {
  return windows.digestOf(
    (await (checks[effect.kind] as Check<Effect['kind']>)(watch, stack, effect, before)) ?? '',
  );
}

export async function takeBaseline(watch: Watch, stack: WindowInfo[], effects: Effect[]): Promise<Baseline> {
  const baseline = { windows: stack.map(identityOf), titles: windows.titlesIn(watch, stack), shown: [] };
  const shown = effects.map(async (effect) => {
    // Only a commit asks whether its effect is new, and reading the list again would be slow.
    if (effect.kind === 'chosen') return null;
    const showing = expectEffect(watch, stack, effect, { baseline });
    return (await unmetBy(showing)) ? null : showing;
  });
  return { ...baseline, shown: await Promise.all(shown) };
}
