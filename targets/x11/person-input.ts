import type { InputEvent } from '../../artifacts-schema/input.ts';
import type { Undo } from '../desktop.ts';
import { buttonCalled, wheelButtons } from './buttons.ts';
import { eventCodes, type Connection } from './connection.ts';
import type { Environment } from './display.ts';
import { followInput, type DeviceEvent, type Happening } from './input-stream.ts';
import { meaningOf, modifiersIn } from './key-meaning.ts';
import { standardTypes, type Keymap, type KeySymbols } from './keymap.ts';
import { hasUnicodeKeysym, inCase } from './keysyms.ts';

const { keyPress, keyRelease, buttonPress, motion } = eventCodes;
const isKey = ({ code }: DeviceEvent) => code === keyPress || code === keyRelease;

/** As the server does it: a letter that is bound alone gets both its cases. */
function symbolsOfRebinding([first = 0, second = 0]: number[]): KeySymbols {
  const cases = [inCase(first, 'toLowerCase'), inCase(first, 'toUpperCase')];
  const keysyms = second ? [first, second] : hasUnicodeKeysym(first) ? [first, first] : cases;
  const isLetter = keysyms[0] !== keysyms[1] && keysyms.every((keysym, level) => keysym === cases[level]);
  return {
    types: [isLetter ? standardTypes.alphabetic : standardTypes.twoLevel],
    groupInfo: 1,
    width: 2,
    keysyms,
  };
}

/** Tells our events from everyone else's. */
class Attribution {
  #expected?: { code: number; detail: number };
  readonly #ourKeys = new Set<number>();

  /** The event, if it is one and not ours. */
  foreign(happening: Happening): DeviceEvent | undefined {
    if (happening.kind === 'faked') this.#expected = happening.ours ? happening : undefined;
    if (happening.kind !== 'event') return undefined;
    const { code, detail } = happening;
    // The server may renumber a button, and marks some motion as a hint.
    const wasAskedFor =
      this.#expected?.code === code && (!isKey(happening) || this.#expected.detail === detail);
    const repeatsOurs = code === keyPress && this.#ourKeys.has(detail);
    this.#expected = undefined;
    if (code === keyPress && wasAskedFor) this.#ourKeys.add(detail);
    if (code === keyRelease) this.#ourKeys.delete(detail);
    return wasAskedFor || repeatsOurs ? undefined : happening;
  }
}

/** Gives events their meaning, by the keyboard as it was at their place in the stream. */
class Interpreter {
  /** xdotool binds a key for a single character, and has unbound it long before we could ask. */
  readonly #rebound = new Map<number, KeySymbols>();
  readonly #pressedAs = new Map<number, string>();
  readonly #heldModifiers = new Map<number, number>();
  /** Events that are held back, as by `holdPresses`, have no state, but their device still has. */
  #deviceState = 0;

  note(happening: Happening): void {
    if (happening.kind === 'layout-loaded') this.#rebound.clear();
    if (happening.kind === 'rebound')
      this.#rebound.set(happening.keycode, symbolsOfRebinding(happening.keysyms));
    if (happening.kind === 'device-key') this.#deviceState = happening.state;
    if (happening.kind === 'event' && happening.code === keyRelease)
      this.#heldModifiers.delete(happening.detail);
  }

  key({ code, detail, state: coreState }: DeviceEvent, keymap: Keymap): InputEvent {
    const state = coreState || this.#deviceState;
    const down = code === keyPress;
    const meaning = meaningOf(keymap, detail, state, this.#rebound.get(detail));
    if (down) this.#pressedAs.set(detail, meaning.key);
    if (down) this.#heldModifiers.set(detail, keymap.modifiers.get(detail) ?? 0);
    return {
      kind: 'key',
      down,
      code: detail,
      ...(down ? meaning : { key: this.#pressedAs.get(detail) ?? meaning.key }),
      modifiers: modifiersIn(state),
    };
  }

  pointer({ code, detail, state, at }: DeviceEvent): InputEvent | undefined {
    if (code === motion) return { kind: 'move', at };
    const down = code === buttonPress;
    const modifiers = modifiersIn(this.#heldModifiers.values().reduce((all, mask) => all | mask, state));
    const [button, notches] = [buttonCalled(detail), wheelButtons.get(detail)];
    if (button) return { kind: 'button', down, button, at, modifiers };
    return notches && down ? { kind: 'wheel', notches, at, modifiers } : undefined;
  }
}

export async function onPersonInput(
  { x, env, keymap }: { x: Connection; env: Environment; keymap: () => Promise<Keymap> },
  listener: (event: InputEvent, timeMs: number) => void,
): Promise<Undo> {
  const attribution = new Attribution();
  const interpreter = new Interpreter();
  let isListening = true;
  let reported = Promise.resolve();

  const stop = await followInput(x, env, (happenings) => {
    const timeMs = Date.now();
    const foreign = happenings.map((happening) => attribution.foreign(happening));
    const layout = foreign.some((event) => event && isKey(event))
      ? keymap().catch(() => undefined)
      : undefined;
    reported = reported.then(async () => {
      const keys = layout && (await layout);
      for (const [index, happening] of happenings.entries()) {
        interpreter.note(happening);
        const raw = foreign[index];
        const event = raw && (isKey(raw) ? keys && interpreter.key(raw, keys) : interpreter.pointer(raw));
        if (event && isListening) listener(event, timeMs);
      }
    });
  });
  return () => {
    isListening = false;
    stop();
  };
}
