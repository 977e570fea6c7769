import { relativeTo } from '../../artifacts-schema/geometry.ts';
import { type ReadAction, valueIn } from '../../artifacts-schema/read-value.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { textAt } from '../perception/read-text.ts';
import { awaitClearance } from './clear-the-way.ts';
import { locate } from './locate.ts';
import type { Located } from './located.ts';
import { candidatesFor, digestOf } from './run-windows.ts';
import { defaultTimeoutMs, type Session, type Watch } from './session.ts';
import { Quiet } from './stillness.ts';
import { Unmet, waitFor } from './waiting.ts';

async function textOf({ desktop }: Watch, { window, element, point }: Located): Promise<string> {
  if (element) return (element.value || element.name).trim();
  const seen = await textAt(await desktop.capture(window.bounds), relativeTo(point, window.bounds));
  return seen?.text.trim() ?? '';
}

/** Just before a step acts. The last run's number stays on the screen until this one's replaces it. */
export async function noteOldTexts(watch: Watch, stack: WindowInfo[], { renews = [] }: Step): Promise<void> {
  for (const { into, window, target } of renews) {
    const spot = await locate(watch, candidatesFor(watch, stack, window), target).catch((error: unknown) =>
      error instanceof Unmet ? undefined : Promise.reject(error),
    );
    const text = spot && (await textOf(watch, spot));
    watch.journal.note({ kind: 'old', into, digest: text ? digestOf(text) : undefined });
  }
}

const quietMs = 300;
/** Nothing on the screen tells a slow answer from one that is the same as the last. */
const repeatPatienceMs = 5000;

/** The text of a step's target, without the fixed words around it. It waits for there to be one, and for it to settle. */
export function readFromScreen(session: Session, step: Step, action: ReadAction): Promise<string> {
  const { oldTexts, finished } = session.journal;
  const { into, after = '', before = '', mayRepeat, idle } = action;
  const mustChange = oldTexts.has(into) && !mayRepeat;
  const patientUntilMs = performance.now() + (step.timeoutMs ?? repeatPatienceMs);
  let last = { text: '', quiet: new Quiet() };
  return waitFor(session, step.timeoutMs ?? defaultTimeoutMs, async () => {
    const { spot, window } = await awaitClearance(session, step);
    await session.desktop.caughtUp(window, session.signal);
    const text = spot ? await textOf(session, spot) : '';
    const [value, isOld, nowMs] = [
      valueIn(text, action),
      oldTexts.get(into) === digestOf(text),
      performance.now(),
    ];
    if (text !== last.text) last = { text, quiet: new Quiet() };
    if (isOld && mustChange)
      throw new Unmet(
        `"${text}" was showing before the commit. If a value may repeat, give this step's action "mayRepeat: true".`,
      );
    if (value === '')
      throw new Unmet(
        text === ''
          ? 'There is no text to read yet.'
          : `It expected to read "${after}…${before}", and found "${text}".`,
      );
    const isQuiet = last.quiet.hasLasted(quietMs);
    const mayBeEarly = isOld || value === idle || /(…|\.\.\.)$/.test(value);
    if (mustChange || finished.length === 0 || (isQuiet && !mayBeEarly) || nowMs >= patientUntilMs)
      return value;
    throw new Unmet(`"${text}" may be about to change.`);
  });
}
