import type { Step } from '../../artifacts-schema/step.ts';
import { identityOf } from './journal.ts';
import { checkGuard, type Clearance, confirmClearance, Remediable, type Remedy } from './guard.ts';
import { perform, pressButton, pressKey } from './perform.ts';
import { expectNoHiddenTwin } from './hidden-twins.ts';
import { candidatesFor, expectApplication } from './run-windows.ts';
import { seek } from './seek.ts';
import { defaultTimeoutMs, type Session } from './session.ts';
import { heedSigns } from './signs.ts';
import { isForTheModel } from './standing-dialogs.ts';
import { awaitStillness } from './stillness.ts';
import { Hopeless, Unmet, unmetBy, waitFor } from './waiting.ts';

// A window manager that is about to move the focus, or a menu that is about to open, needs no help.
const graceMs = { activate: 0, dismiss: 200, focus: 60, reopen: 400, seek: 100 };
const remedyGapMs = 500;
const maxRemedies = 4;
/** Toolkits commonly check a field 150 ms after it has changed. */
const validationMs = 200;

/** A person's click during a pause closes our menus. The steps that opened them commit nothing, so they are redone. */
async function reopen(session: Session, window: string): Promise<void> {
  const opener = session.journal.finished.findLast(({ effects }) =>
    effects.some((effect) => effect.kind === 'opened' && effect.window === window),
  );
  if (!opener || opener.commits || opener.action.kind === 'type') return;
  const clearance = await awaitClearance(session, opener);
  if (clearance.spot) await session.hands.move(clearance.spot.point);
  await confirmClearance(session, clearance, opener.action.kind !== 'key');
  await perform(session, opener.action, clearance, () => {});
}

/** `again` says that the same remedy has been tried. */
async function apply(session: Session, remedy: Remedy, again: boolean): Promise<void> {
  const { hands, desktop, signal } = session;
  if (remedy.kind === 'reopen') return reopen(session, remedy.window);
  if (remedy.kind === 'seek') return seek(session, remedy);
  const { window, point } = remedy.kind === 'activate' ? { ...remedy, point: undefined } : remedy.spot;
  await hands.ready(window, point);
  if (!point) await hands.activate(window);
  // Suggestions may be about to go by themselves, and Escape would then close their dialog. A click cannot.
  else if (remedy.kind === 'dismiss' && again) await pressKey(hands, 'Escape');
  else {
    await hands.move(point);
    await pressButton(hands, 'left');
  }
  await desktop.caughtUp(window, signal);
}

/** Waits for a step's guard to pass, raising its window or restoring its focus where that is all it lacks. */
async function awaitGuard(session: Session, step: Step): Promise<Clearance> {
  const began = performance.now();
  const applied: { kind: Remedy['kind']; at: number }[] = [];
  const isDue = ({ kind }: Remedy) => {
    const last = applied.findLast((earlier) => earlier.kind === kind);
    const dueAt = last ? last.at + remedyGapMs : began + graceMs[kind];
    return applied.length < maxRemedies && performance.now() >= dueAt;
  };
  const clearance = await waitFor(session, step.timeoutMs ?? defaultTimeoutMs, async () => {
    try {
      await heedSigns(session);
      return await checkGuard(session, step);
    } catch (error) {
      if (error instanceof Unmet) expectApplication(session, await session.desktop.windows(), step.window);
      if (error instanceof Remediable && isDue(error.remedy)) {
        const again = applied.some(({ kind }) => kind === error.remedy.kind);
        // Something else has come in the way meanwhile, which the next look will meet.
        const setback = await unmetBy(apply(session, error.remedy, again));
        if (setback && !(setback instanceof Remediable)) throw setback;
        applied.push({ kind: error.remedy.kind, at: performance.now() });
      }
      if (error instanceof Unmet && (await isForTheModel(session, performance.now() - began)))
        throw new Hopeless(error.message);
      throw error;
    }
  }).catch(async (error: unknown) => {
    // A locked screen hides every control, and is a reason to wait rather than to halt.
    if (error instanceof Unmet) await expectNoObstacle(session, step);
    throw error;
  });
  await session.hands.ready(clearance.window, clearance.spot?.point);
  return clearance;
}

/** A dialog may enable its default button a moment after the last key, and an Enter before then is lost. Pixels cannot be asked. */
async function letDialogTakeText(session: Session, { action, window: name }: Step): Promise<void> {
  const last = session.journal.finished.at(-1)?.action;
  if (action.kind !== 'key' || action.key !== 'Enter' || last?.kind !== 'type' || last.readBack !== 'pixels')
    return;
  const [window] = candidatesFor(session, await session.desktop.windows(), name);
  if (window?.kind === 'dialog') await awaitStillness(session, window, window.bounds, validationMs);
}

/** As `awaitGuard`, and a row that was found by sight must also be the only one of its name in its list. */
export async function awaitClearance(session: Session, step: Step): Promise<Clearance> {
  await letDialogTakeText(session, step);
  for (let left = maxRemedies; ; left--) {
    const clearance = await awaitGuard(session, step);
    try {
      if (!(await expectNoHiddenTwin(session, step.target, clearance.spot))) return clearance;
    } catch (error) {
      if (error instanceof Remediable && left > 0) continue;
      throw error;
    }
    return awaitGuard(session, step);
  }
}

export async function expectNoObstacle({ desktop, journal, hands }: Session, step: Step): Promise<void> {
  const open = (await desktop.windows()).filter((window) =>
    [...journal.bindings.values()].includes(identityOf(window)),
  );
  const window = open.find((other) => identityOf(other) === journal.bindings.get(step.window)) ?? open[0];
  if (window) await hands.ready(window);
}
