import { LRUCache } from 'lru-cache';
import { grow, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { stepOperations, StepReport, StepVerdict } from '../../artifacts-schema/operations/steps.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { encodePng } from '../perception/pixels.ts';
import { Interrupted, Refused } from '../presence/hands.ts';
import { captureWindow } from '../window-stack.ts';
import { awaitEffects } from './await-effects.ts';
import type { Before } from './before.ts';
import { awaitClearance } from './clear-the-way.ts';
import { takeBaseline } from './effects.ts';
import { type Clearance, confirmBySight, confirmClearance } from './guard.ts';
import type { Progress } from './journal.ts';
import { NotSingledOut } from './located.ts';
import { perform } from './perform.ts';
import { noteOldTexts, readFromScreen } from './reading.ts';
import { describeWindow, Gone, isBound } from './run-windows.ts';
import type { Session } from './session.ts';
import { noteStaleForks } from './signs.ts';
import { awaitStillness } from './stillness.ts';
import { onlyTicks, tickAsClick } from './ticking.ts';
import { typeAndLook } from './typing-by-sight.ts';
import { surroundings, typeAndRead } from './typing.ts';
import { Hopeless, Unmet, unmetBy } from './waiting.ts';

const maxAttempts = 3;

/** The attempt sent nothing that counts, or only text that can be typed again. */
class TryAgain extends Unmet {}

/** How windows looked before steps that have acted and not finished, for when those are asked again after a routine. */
const unfinished = new LRUCache<string, Before>({ max: 8 });

/** One visit to one step: guard, journal, input, effect. Running it again under the same key never repeats a commit. */
export class GuardedStep {
  readonly report: StepReport = { sent: false, timing: { guardMs: 0, actionMs: 0, effectMs: 0 } };
  /** Encoded while the step waits for the application. */
  pngBefore: Promise<Uint8Array> | undefined;
  /** What a halted step could not choose between. */
  candidates: Rect[] = [];
  private readonly step: Step;
  private readonly key: string;
  private readonly keyInAnyRun: string;
  /** A second click on a box that is already as it should be would undo it. */
  private readonly setsABox: boolean;
  private readonly verifiedNext: boolean;

  constructor({ step, visit, verifiedNext, context }: RequestOf<typeof stepOperations.step>) {
    this.step = step.action.kind === 'tick' ? tickAsClick(step, step.action, context.values) : step;
    this.setsABox = step.action.kind === 'tick' || onlyTicks(step);
    this.key = `${step.id}#${visit}`;
    this.keyInAnyRun = `${context.run}/${this.key}`;
    this.verifiedNext = verifiedNext;
  }

  /** Whatever the journal says was sent counts, even if this call is refused before it can look. */
  recall({ journal }: Pick<Session, 'journal'>): Progress | undefined {
    const progress = journal.progressOf(this.key);
    this.report.sent = progress !== undefined;
    return progress;
  }

  async run(session: Session): Promise<StepVerdict> {
    const { step, key } = this;
    const earlier = this.recall(session);
    const idle = step.onlyWith !== undefined && session.values[step.onlyWith] === '';
    if (earlier?.stage === 'done' || idle) return { status: 'done' };
    try {
      if (step.action.kind === 'read') {
        this.report.read = { [step.action.into]: await readFromScreen(session, step, step.action) };
        return { status: 'done' };
      }
      if (await this.isSetAlready(session)) return { status: 'done' };
      if (!earlier || !(await this.finishedEarlier(session, earlier))) await this.attempt(session);
      session.journal.note({ kind: 'done', key, step });
      unfinished.delete(this.keyInAnyRun);
      return { status: 'done' };
    } catch (error) {
      if (!(error instanceof Unmet || error instanceof Refused)) throw error;
      this.candidates =
        [error, error.cause].find((fault) => fault instanceof NotSingledOut)?.candidates ?? [];
      if (step.commits && this.report.sent) return { status: 'unknown', reason: error.message };
      return { status: 'halted', reason: error.message, gone: error instanceof Gone || undefined };
    }
  }

  /** Looks for the effect of input that an earlier call sent. False means that the step may safely be done again. */
  private async finishedEarlier(session: Session, { stage, baseline }: Progress): Promise<boolean> {
    const { action, commits, effects } = this.step;
    // A power cut can lose the entry that follows `about`, so a commit is never judged by its absence.
    if (!commits && (stage === 'about' || action.kind === 'type')) return false;
    const before = unfinished.get(this.keyInAnyRun) ?? { baseline };
    const visible = effects.length > 0 && effects.every(({ kind }) => kind !== 'redrawn' || before.frame);
    if (!visible && !commits && stage === 'acted') return true;
    if (!visible && !commits && action.kind === 'hover') return false;
    if (!visible)
      throw new Hopeless(
        'It was broken off while acting, and the screen cannot show whether the input arrived.',
      );
    const unmet = await unmetBy(awaitEffects(session, this.step, before, this.verifiedNext));
    if (unmet && commits) throw unmet;
    return !unmet;
  }

  private async attempt(session: Session): Promise<void> {
    const setbacks: Unmet[] = [];
    for (;;) {
      try {
        const clearance = await this.timed('guardMs', () => awaitClearance(session, this.step));
        const before = await this.timed('actionMs', () => this.act(session, clearance));
        if (before) await this.timed('effectMs', () => this.awaitOutcome(session, clearance, before));
        return;
      } catch (error) {
        // That it cannot be tried again says less than why it had to be.
        if (!(error instanceof TryAgain)) throw error instanceof Hopeless ? (setbacks[0] ?? error) : error;
        if (setbacks.push(error) === maxAttempts) throw error;
      }
    }
  }

  /** Another application can rise between the last look and the input, and take it. */
  private async awaitOutcome(session: Session, { window }: Clearance, before: Before): Promise<void> {
    const unmet = await unmetBy(awaitEffects(session, this.step, before, this.verifiedNext));
    if (!unmet) return;
    const front = (await session.desktop.windows()).find(({ focused }) => focused);
    const wasTaken =
      front !== undefined && front.application !== window.application && !isBound(session, front);
    const isRepeatable =
      !this.step.commits && this.step.action.kind === 'click' && !(unmet instanceof Hopeless);
    throw wasTaken && isRepeatable ? new TryAgain(unmet.message) : unmet;
  }

  /** Returns nothing if there turned out to be nothing to do. */
  private async act(session: Session, clearance: Clearance): Promise<Before | undefined> {
    const { step, key, report } = this;
    const { journal, desktop, hands, signal } = session;
    const { window, stack, spot } = clearance;
    const found = spot?.area ?? clearance.focus?.bounds;
    const area = found && relativeTo(found, window.bounds);
    report.guard = { window: describeWindow(window), by: spot?.by ?? 'focus', at: spot?.point, area };
    // No other step asks whether its effects showed already.
    const mustBeNew = step.commits || step.proves || this.setsABox ? step.effects : [];
    const [baseline, frame] = await Promise.all([
      takeBaseline(session, stack, mustBeNew),
      captureWindow(desktop, stack, window),
    ]);
    this.pngBefore ??= encodePng(frame);
    if (this.setsABox && baseline.shown.every(Boolean)) return undefined;

    const earlier = journal.progressOf(key);
    const { action } = step;
    if (action.kind === 'type')
      baseline.around = earlier ? earlier.baseline.around : surroundings(action, clearance.focus);
    await noteStaleForks(session, stack, step);
    await noteOldTexts(session, stack, step);
    await journal.aboutToAct(key, baseline);
    const before: Before = { baseline, spot, commits: step.commits };
    const byPointer = action.kind !== 'key' && action.kind !== 'type';
    try {
      if (byPointer && spot) await hands.move(spot.point);
      if (step.effects.some(({ kind }) => kind === 'redrawn'))
        Object.assign(before, await this.restingFrame(session, clearance));
      await confirmBySight(session, step, clearance);
      await confirmClearance(session, clearance, byPointer);
      journal.note({ kind: 'sending', key });
      await this.send(session, clearance, before, earlier !== undefined);
    } catch (error) {
      // Any other fault may have struck in the middle of an event.
      if (!(error instanceof Unmet || error instanceof Interrupted || error instanceof Refused))
        report.sent = true;
      if (!report.sent) journal.note({ kind: 'withdrawn', key });
      const repeatable =
        error instanceof Unmet && !(error instanceof Hopeless) && !(step.commits && report.sent);
      throw repeatable ? new TryAgain(error.message) : error;
    }
    journal.note({ kind: 'acted', key });
    unfinished.set(this.keyInAnyRun, before);
    // With nothing to see, the next guard must at least not look before the application has had the input.
    if (step.effects.length === 0 && action.kind !== 'type') await desktop.caughtUp(window, signal);
    if (action.kind === 'scroll') await awaitStillness(session, window);
    return before;
  }

  private async isSetAlready(session: Session): Promise<boolean> {
    return (
      this.setsABox &&
      (await takeBaseline(session, await session.desktop.windows(), this.step.effects)).shown.every(Boolean)
    );
  }

  /** The window once it has answered the pointer's arrival, so that a hover highlight is not taken for an effect. */
  private async restingFrame(
    { desktop, signal }: Session,
    { window, spot }: Clearance,
  ): Promise<Partial<Before>> {
    await desktop.caughtUp(window, signal);
    const pressed =
      this.step.commits && spot?.element && this.step.action.kind === 'click'
        ? grow(spot.element.bounds, 4)
        : undefined;
    return {
      frame: await desktop.capture(window.bounds),
      ignore: pressed && relativeTo(pressed, window.bounds),
    };
  }

  private send(session: Session, clearance: Clearance, { baseline }: Before, again: boolean): Promise<void> {
    const { action } = this.step;
    const markSent = () => void (this.report.sent = true);
    if (action.kind !== 'type') return perform(session, action, clearance, markSent);
    markSent();
    const readable =
      action.readBack === 'masked' ? clearance.focus !== undefined : action.readBack !== 'pixels';
    return readable
      ? typeAndRead(session, action, { ...clearance, around: baseline.around, again })
      : typeAndLook(session, action, clearance, again);
  }

  private async timed<T>(phase: keyof StepReport['timing'], work: () => Promise<T>): Promise<T> {
    const began = performance.now();
    try {
      return await work();
    } finally {
      this.report.timing[phase] += Math.round(performance.now() - began);
    }
  }
}
