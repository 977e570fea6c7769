import type { Key } from '../../artifacts-schema/input.ts';
import type { Desktop, Input } from '../desktop.ts';
import { spellsNothing } from '../presence/person.ts';
import type { AuditLog } from './audit-log.ts';

const commandModifiers: Key[] = ['Control', 'Alt', 'Meta'];

function auditedInput(input: Input, log: AuditLog): Input {
  const modifiers = new Set<Key>();
  return {
    async move(to) {
      log.append('move', to);
      await input.move(to);
    },
    async button(button, down) {
      await logged(
        down,
        () => log.append('button', { button, down }),
        () => input.button(button, down),
      );
    },
    async wheel(notches) {
      log.append('wheel', notches);
      await input.wheel(notches);
    },
    async key(key, down) {
      if (commandModifiers.includes(key)) modifiers[down ? 'add' : 'delete'](key);
      // Control+s is a command. A bare `s` may be part of a password.
      const named = spellsNothing(key) || modifiers.size > 0 ? key : 'Unidentified';
      await logged(
        down,
        () => log.append('key', { key: named, down }),
        () => input.key(key, down),
      );
    },
    async type(text, beforeKey) {
      log.append('type');
      await input.type(text, beforeKey);
    },
    async activate(window) {
      log.append('activate', { window: window.id, application: window.application });
      await input.activate(window);
    },
  };
}

/** A press that cannot be logged is not sent. A release is sent whatever happens. */
async function logged(down: boolean, append: () => void, send: () => Promise<void>): Promise<void> {
  try {
    append();
  } catch (error) {
    if (down) throw error;
  }
  await send();
}

/** Logs each input, capture and clipboard read before it happens, and none of their content. */
export const audited = (desktop: Desktop, log: AuditLog): Desktop => ({
  ...desktop,
  input: auditedInput(desktop.input, log),
  async capture(area) {
    log.append('capture', area);
    return desktop.capture(area);
  },
  async readClipboard() {
    log.append('read-clipboard');
    return desktop.readClipboard();
  },
  releaseLeftovers: (held) =>
    logged(
      false,
      () => log.append('release-leftovers'),
      () => desktop.releaseLeftovers(held),
    ),
});
