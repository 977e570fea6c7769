import { grow, intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../perception/changes.ts';
import { isBlank, showsOnlyACaret } from '../perception/field-box.ts';
import type { Pixels } from '../perception/pixels.ts';
import { countingText } from '../perception/restless.ts';
import { showsText } from '../perception/shows-text.ts';
import { boxAt } from './find-by-sight.ts';
import { type Clearance, expectUncovered } from './guard.ts';
import { identityOf } from './journal.ts';
import type { Located } from './located.ts';
import { pressButton, pressKey } from './perform.ts';
import type { Session } from './session.ts';
import { quoted, readBackMs, selectLine, textFor, type TypeAction, typeInto } from './typing.ts';
import { Hopeless, Unmet, waitFor } from './waiting.ts';

/** A ring that the demonstration did not show may reach this far into a field. */
const focusRingWidth = 3;

/** Selects what a field holds and deletes it, having seen that the selection is in that field and not in another. */
async function clearBox(session: Session, window: WindowInfo, box: Rect, before: Pixels): Promise<Pixels> {
  const { desktop, signal, hands } = session;
  await selectLine(session);
  await desktop.caughtUp(window, signal);
  const selected = await desktop.capture(window.bounds);
  const changes = changedAreas(before, selected);
  // A clock may tick meanwhile, so a change elsewhere counts only if there is none in the field.
  if (changes.length > 0 && !changes.some((change) => intersection(change, grow(box, 4))))
    throw new Unmet('The focus is not in the field that is to be replaced.');
  await pressKey(hands, 'Backspace');
  return waitFor(session, readBackMs, async () => {
    const cleared = await desktop.capture(window.bounds);
    if (!isBlank(cleared, box)) throw new Unmet('The field could not be emptied.');
    return cleared;
  });
}

/** Tab may have led to another field than it did. Unless the caret is seen in the right one, a click puts it there. */
async function putCaretIn(
  session: Session,
  spot: Located,
  box: Rect,
  frame: Pixels,
  again: boolean,
): Promise<Pixels> {
  const { desktop, hands, journal, signal } = session;
  const last = journal.finished.at(-1);
  const wasHere = last && journal.bindings.get(last.window) === identityOf(spot.window);
  const justClicked = !again && wasHere && last.action.kind === 'click' && last.effects.length === 0;
  if (justClicked || showsOnlyACaret(frame, box)) return frame;
  expectUncovered(await desktop.windows(), spot);
  await hands.move(spot.point);
  await pressButton(hands, 'left');
  await desktop.caughtUp(spot.window, signal);
  return desktop.capture(spot.window.bounds);
}

/** With no field to watch, any change may be the text, except numbers that count by themselves. */
async function mayShow(before: Pixels, after: Pixels, changes: Rect[], text: string): Promise<boolean> {
  if (changes.length > 4) return true;
  for (const change of changes.toSorted((a, b) => b.width - a.width)) {
    const counting = await countingText(before, after, change);
    if (!counting || counting.text.includes(text)) return true;
  }
  return false;
}

/** Types where there is no accessibility, and checks from the pixels that the text arrived in its field. */
export async function typeAndLook(
  session: Session,
  action: TypeAction,
  { window, spot }: Clearance,
  again: boolean,
): Promise<void> {
  const text = textFor(session, action);
  let before = await session.desktop.capture(window.bounds);
  let box = action.box && spot && boxAt(spot, action.box, before, action.mode === 'fill');
  if (box && spot && action.mode === 'fill') {
    const wasBlank = isBlank(before, box);
    before = await putCaretIn(session, spot, box, before, again);
    if (wasBlank && !isBlank(before, box)) box = grow(box, -focusRingWidth);
  }
  if (box && action.mode !== 'insert' && !isBlank(before, box)) {
    if (action.mode === 'start')
      throw new Hopeless('The field was empty in the demonstration, and now holds something.');
    before = await clearBox(session, window, box, before);
  } else if (again && (!box || action.mode === 'insert')) {
    throw new Hopeless('Typing was broken off, and what the field held before is not known.');
  }
  await typeInto(session, window, text);
  // Some password prompts draw nothing.
  if (text.trim() === '' || (action.readBack === 'masked' && !box)) return;

  await waitFor(session, readBackMs, async () => {
    const after = await session.desktop.capture(window.bounds);
    const changes = changedAreas(before, after);
    const appeared = box
      ? changes.some((change) => intersection(change, box)) || !isBlank(after, box)
      : await mayShow(before, after, changes, text);
    if (!appeared) throw new Unmet('The typed text did not appear in its field.');
    if (
      box &&
      action.mode === 'fill' &&
      action.readBack === 'pixels' &&
      (await showsText(after, box, text)) === 'no'
    ) {
      throw new Unmet(`It typed ${quoted(session, action, text)}, and the field shows something else.`);
    }
  });
}
