import { relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Action, Step } from '../../artifacts-schema/step.ts';
import { textAt } from '../perception/read-text.ts';
import { awaitClearance } from './clear-the-way.ts';
import { defaultTimeoutMs, type Session } from './session.ts';
import { Unmet, waitFor } from './waiting.ts';

/** The text of a step's target, without the fixed words around it. It waits while there is none. */
export function readFromScreen(
  session: Session,
  step: Step,
  { after = '', before = '' }: Extract<Action, { kind: 'read' }>,
): Promise<string> {
  return waitFor(session, step.timeoutMs ?? defaultTimeoutMs, async () => {
    const { window, spot } = await awaitClearance(session, step);
    const seen =
      spot && !spot.element
        ? await textAt(await session.desktop.capture(window.bounds), relativeTo(spot.point, window.bounds))
        : undefined;
    const text = (seen?.text ?? (spot?.element?.value || spot?.element?.name) ?? '').trim();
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
