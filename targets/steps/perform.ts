import { setTimeout as hold } from 'node:timers/promises';
import { offsetBy, type Point } from '../../artifacts-schema/geometry.ts';
import type { Button, Key, Modifier } from '../../artifacts-schema/input.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { Hands } from '../presence/hands.ts';
import type { Clearance } from './guard.ts';
import type { Session } from './session.ts';

/** Called as soon as the application may have received input that counts. */
export type MarkSent = () => void;

async function holding(hands: Hands, modifiers: Modifier[] = [], work: () => Promise<void>): Promise<void> {
  for (const modifier of modifiers) await hands.key(modifier, true);
  await work();
  for (const modifier of modifiers.toReversed()) await hands.key(modifier, false);
}

export const pressKey = (
  hands: Hands,
  key: Key,
  modifiers?: Modifier[],
  markSent?: MarkSent,
): Promise<void> =>
  holding(hands, modifiers, async () => {
    await hands.key(key, true);
    markSent?.();
    await hands.key(key, false);
  });

export async function pressButton(
  hands: Hands,
  button: Button,
  markSent?: MarkSent,
  whileDown?: () => Promise<void>,
): Promise<void> {
  await hands.button(button, true);
  markSent?.();
  await whileDown?.();
  await hands.button(button, false);
}

// Toolkits start a drag, and find where it can drop, from the moves on the way.
const glideSteps = 8;

function glide(from: Point, to: Point): Point[] {
  return Array.from({ length: glideSteps }, (_, index) => ({
    x: Math.round(from.x + ((to.x - from.x) * (index + 1)) / glideSteps),
    y: Math.round(from.y + ((to.y - from.y) * (index + 1)) / glideSteps),
  }));
}

async function dragAlong(
  { hands, desktop, signal }: Session,
  { window, spot, onto }: Clearance,
  path: Point[],
): Promise<void> {
  if (!spot) return;
  const points = onto ? [onto.point] : path.map((point) => offsetBy(point, spot.point));
  const [first = spot.point, ...rest] = points;
  for (const point of [...glide(spot.point, first), ...rest]) {
    await hands.move(point);
    await desktop.caughtUp(onto?.window ?? window, signal);
  }
}

/** Sends a key or pointer action. The pointer is already on the target. */
export async function perform(
  session: Session,
  action: Exclude<Action, { kind: 'type' }>,
  clearance: Clearance,
  markSent: MarkSent,
): Promise<void> {
  const { hands, signal } = session;
  if (action.kind === 'hover' || action.kind === 'tick' || action.kind === 'read') return markSent();
  await holding(hands, action.modifiers, async () => {
    switch (action.kind) {
      case 'key':
        for (let done = 0; done < (action.times ?? 1); done++)
          await pressKey(hands, action.key, [], markSent);
        return;
      case 'click':
        for (let done = 0; done < action.count; done++) await pressButton(hands, action.button, markSent);
        return;
      case 'hold':
        return pressButton(hands, action.button, markSent, () =>
          hold(action.durationMs, undefined, { signal }).catch(() => signal.throwIfAborted()),
        );
      case 'drag':
        return pressButton(hands, action.button, markSent, () => dragAlong(session, clearance, action.path));
      case 'scroll':
        markSent();
        return hands.wheel(action.notches);
    }
  });
}
