import { setTimeout as delay } from 'node:timers/promises';
import { type InputEvent, namedKeys } from '../../artifacts-schema/input.ts';
import type { Desktop } from '../desktop.ts';

const pollMs = 10;

/** Whether a key's name tells nothing of what was written. */
export const spellsNothing = (key: string): boolean => key !== 'Space' && namedKeys.includes(key);

/** The person may have been typing a password. */
export function withoutCharacters(event: InputEvent): InputEvent {
  if (event.kind !== 'key') return event;
  const { kind, down, key, code, modifiers } = event;
  if (spellsNothing(key)) return { kind, down, key, code, modifiers };
  return {
    kind,
    down,
    key: 'Unidentified',
    code: 0,
    modifiers: modifiers.filter((held) => held !== 'Shift'),
  };
}

/** A release only finishes a press, which either counted already or came before the run, as its Enter did. */
export const isRelease = (event: InputEvent): boolean => 'down' in event && !event.down;

export const deedOf = ({ kind }: InputEvent): string =>
  ({ key: 'pressed a key', button: 'clicked', wheel: 'scrolled', move: 'moved the pointer' })[kind];

export type HandsOff = {
  stillMs: number;
  patienceMs: number;
  lastInputAt: () => number;
  signal: AbortSignal;
};

/**
 * Waits until nothing is held down and the person has been still for a moment. A held modifier would change the
 * meaning of our input, and a held key would repeat into our window. Says what is in the way if patience runs out.
 */
export async function awaitHandsOff(desktop: Desktop, wait: HandsOff): Promise<string | undefined> {
  const deadline = performance.now() + wait.patienceMs;
  for (;;) {
    const { keys, buttons } = await desktop.heldInput();
    const held = [
      ...keys.map((key) => (spellsNothing(key) ? `the ${key} key` : 'a key')),
      ...buttons.map((button) => `the ${button} button`),
    ];
    if (held.length === 0 && performance.now() - wait.lastInputAt() >= wait.stillMs) return undefined;
    if (performance.now() > deadline) {
      return held[0] ? `Someone is holding ${held[0]} down.` : 'Someone is still using the desktop.';
    }
    await delay(pollMs, undefined, { signal: wait.signal });
  }
}
