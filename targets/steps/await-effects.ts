import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Before } from './before.ts';
import { expectNoObstacle } from './clear-the-way.ts';
import { expectEffect } from './effects.ts';
import { describeStranger, expectApplication, strangerIn } from './run-windows.ts';
import { defaultTimeoutMs, longestStallMs, type Session, type Watch } from './session.ts';
import { expectSignGone, hasForked, heedRoutines } from './signs.ts';
import { reportsAFault, strangerPatienceMs } from './standing-dialogs.ts';
import { Hopeless, Unmet, unmetBy, waitFor } from './waiting.ts';

/** When every effect showed beforehand, a verifier will know sooner than the screen. */
const staleEffectMs = 300;

export async function expectEffects(
  session: Watch,
  stack: WindowInfo[],
  { effects, commits, proves }: Step,
  before: Before,
): Promise<void> {
  const shown = [];
  for (const effect of effects) shown.push(await expectEffect(session, stack, effect, before));
  await expectSignGone(session, stack);
  if (
    (commits || proves) &&
    shown.length > 0 &&
    shown.every((how, index) => how === before.baseline.shown[index])
  ) {
    throw new Unmet('What it expected to see was showing already, so that proves nothing.');
  }
}

/** Waits until the screen shows all of a step's effects, and throws `Unmet` if it does not. */
export async function awaitEffects(
  session: Session,
  step: Step,
  before: Before,
  verifiedNext: boolean,
): Promise<void> {
  if (step.effects.length === 0 && !session.signs?.leaving) return;
  const stale =
    verifiedNext && step.commits && !step.otherwise && before.baseline.shown.every((how) => how !== null);
  const timeoutMs = stale ? staleEffectMs : (step.timeoutMs ?? longestStallMs);
  const began = performance.now();
  await waitFor(session, timeoutMs, async () => {
    const stack = await session.desktop.windows();
    if (await hasForked(session, stack, step)) return;
    await heedRoutines(session, stack);
    const unmet = await unmetBy(expectEffects(session, stack, step, before));
    if (!unmet) return;
    if (!step.effects.some(({ kind }) => kind === 'closed')) expectApplication(session, stack, step.window);
    const stranger = strangerIn(session, stack);
    if (!stranger || performance.now() - began < strangerPatienceMs) throw unmet;
    const message = `${unmet.message} A window that was never taught is open: ${await describeStranger(session, stranger)}.`;
    const overdue = performance.now() - began > (step.timeoutMs ?? defaultTimeoutMs);
    throw overdue || (await reportsAFault(session, stranger)) ? new Hopeless(message) : new Unmet(message);
  }).catch(async (error: unknown) => {
    if (error instanceof Unmet) await expectNoObstacle(session, step);
    throw error;
  });
}
