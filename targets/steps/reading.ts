import { relativeTo } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Action, Step } from '../../artifacts-schema/step.ts';
import { textAt } from '../perception/read-text.ts';
import { awaitClearance } from './clear-the-way.ts';
import { locate } from './locate.ts';
import type { Located } from './located.ts';
import { candidatesFor, digestOf } from './run-windows.ts';
import { defaultTimeoutMs, type Session, type Watch } from './session.ts';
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

/** The text of a step's target, without the fixed words around it. It waits while there is none. */
export function readFromScreen(
  session: Session,
  step: Step,
  { into, after = '', before = '' }: Extract<Action, { kind: 'read' }>,
): Promise<string> {
  return waitFor(session, step.timeoutMs ?? defaultTimeoutMs, async () => {
    const { spot } = await awaitClearance(session, step);
    const text = spot ? await textOf(session, spot) : '';
    if (session.journal.oldTexts.get(into) === digestOf(text))
      throw new Unmet(
        `"${text}" was showing before the commit. If a value may repeat, take "renews" out of that step.`,
      );
    const value =
      text.startsWith(after) && text.endsWith(before)
        ? text.slice(after.length, text.length - before.length).trim()
        : '';
    if (value === '')
      throw new Unmet(
        text === ''
          ? 'There is no text to read yet.'
          : `It expected to read "${after}…${before}", and found "${text}".`,
      );
    return value;
  });
}
