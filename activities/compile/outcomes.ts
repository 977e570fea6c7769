import type { Element } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { literal } from '../../artifacts-schema/template.ts';
import { firstNumberIn } from '../../targets/perception/window-words.ts';
import { viewOf } from './demonstration.ts';
import type { Moment } from './effects.ts';
import { firstEventOf } from './gestures.ts';
import { messagePattern } from './patterns.ts';
import type { Workbench } from './workbench.ts';

const outcomeWords =
  /\b(saved|updated|added|inserted|affected|posted|booked|processed|imported|submitted|sent|deleted|created|written)\b/i;

/** Whether a message's first number says how much was done. "3 items" may rightly fall to 0, and so may a typed value. */
function countsWork(said: string, typed: string[]): boolean {
  const [first = ''] = /\S*\d\S*/.exec(said) ?? [];
  const isOwn = /^\D?\d+(\/\d+)?\D?$/.test(first) && !typed.includes(String(firstNumberIn(first)));
  return isOwn && firstNumberIn(first) > 0 && (outcomeWords.test(said) || /\d of \d/.test(said));
}

export const messageEffect = (window: string, { role, name }: Element, typed: string[]): Effect => ({
  kind: 'element',
  window,
  element: { role, name: messagePattern(name, typed) ?? literal(name) },
  counts: countsWork(name, typed) || undefined,
});

/** A dialog closes whether or not its work was done. The window beneath it may say which. */
export async function outcomeBeneath(
  { demonstration, windows }: Workbench,
  { act, before, after }: Moment,
): Promise<Effect[]> {
  const owner = after?.views.find(({ window }) => window.id === before.window.owner);
  if (!owner || before.window.kind !== 'dialog' || viewOf(after, before.window)) return [];
  const [was, now] = await Promise.all([
    demonstration.elements(viewOf(demonstration.sceneBefore(firstEventOf(act)), owner.window)),
    demonstration.elements(owner),
  ]);
  const message = now.find(
    ({ role, name, ancestry }) =>
      /^(label|static|status bar)$/.test(role) &&
      outcomeWords.test(name) &&
      !was.some((old) => old.name === name) &&
      !ancestry.some((parent) => /^(notification|alert|table|list)/.test(parent.role)),
  );
  return message && was.length > 0 ? [messageEffect(windows.nameOf(owner), message, windows.typed)] : [];
}
