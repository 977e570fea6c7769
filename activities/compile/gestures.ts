import { distance, type Point, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Button, ButtonEvent, KeyEvent, Modifier } from '../../artifacts-schema/input.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { TraceEvent } from '../../artifacts-schema/trace.ts';
import { chordOf, isSilent, prints, TypedText } from '../../targets/perception/typed-text.ts';

type Input = Extract<TraceEvent, { kind: 'input' }>;

/** Where the pointer was, and the event that says so. */
export type Spot = { event: number; window: WindowInfo; at: Point; element?: Element };

type Pressed = { spot: Spot; button: Button; modifiers: Modifier[] };
type Cited = { events: number[]; window: WindowInfo };

/** Stands in typed text for each of `secrets`, in order. */
export const secretSlot = '\ufffc';

export type Typing = Cited & {
  kind: 'type';
  text: string;
  secrets: (string | undefined)[];
  masked: boolean;
  replacedAll: boolean;
};

/** One thing that the person did, made from raw edges. */
export type Gesture =
  | Typing
  | (Cited &
      (
        | ({ kind: 'click'; count: number; timeMs: number } & Pressed)
        | ({ kind: 'hold'; durationMs: number } & Pressed)
        | ({ kind: 'drag'; path: Point[]; release: Spot } & Pressed)
        | { kind: 'hover'; spot: Spot }
        | { kind: 'read'; spot: Spot; name: string }
        | { kind: 'scroll'; spot: Spot; notches: Point; modifiers: Modifier[] }
        | { kind: 'key'; key: string; modifiers: Modifier[]; times: number }
      ));

const doubleClickMs = 450;
const holdMs = 700;
const slipPixels = 5;
const draggableRoles = /text|entry|paragraph|slider|scroll bar|canvas|drawing area|split pane|header/;
const repeatableKeys = /^(Shift\+)?(Arrow|Page|Backspace|Delete|Tab)/;
const copyChords = /^((Control|Meta)\+[cx]|Control\+Insert|Shift\+Delete)$/;

/** Whether Enter or Tab went into a document as a character, rather than submitting a form or leaving a field. */
export type StaysInText = (event: Input, character: string, typedSoFar: string) => boolean;

class GestureReader {
  readonly gestures: Gesture[] = [];
  private typing: { gesture: Typing; typed: TypedText } | undefined;
  private press: (Pressed & { timeMs: number; events: number[]; path: Point[] }) | undefined;
  /** Keys that went down as part of a shortcut and are still down. */
  private readonly chorded = new Set<number>();
  /** Once the task has copied something, a paste is of whatever a run copies, not of the demonstrated text. */
  private copied = false;
  private readonly staysInText: StaysInText;

  constructor(staysInText: StaysInText) {
    this.staysInText = staysInText;
  }

  read(event: TraceEvent): void {
    if (event.kind === 'secret') {
      const { gesture, typed } = this.typingIn(event.window, event.id);
      typed.apply({
        input: { kind: 'key', down: true, key: 'Unidentified', code: 0, modifiers: [], text: secretSlot },
      });
      Object.assign(gesture, {
        text: typed.text,
        masked: event.masked,
        secrets: [...gesture.secrets, event.name],
      });
    }
    if (event.kind === 'read') {
      const { id, name, window, at, element } = event;
      this.add({ kind: 'read', events: [id], window, name, spot: { event: id, window, at, element } });
    }
    if (event.kind !== 'input') return;
    const { input, window, id, element } = event;
    if (input.kind === 'key') return this.readKey(event, input);
    if (input.kind === 'button')
      return input.down ? this.readPress(event, input) : this.readRelease(event, input);
    if (input.kind === 'move' && this.press)
      return void this.press.path.push(relativeTo(input.at, this.press.spot.at));
    if (!window) return;
    const cited = { events: [id], window, spot: { event: id, window, at: input.at, element } };
    this.add(
      input.kind === 'move'
        ? { kind: 'hover', ...cited }
        : { kind: 'scroll', ...cited, notches: input.notches, modifiers: input.modifiers },
    );
  }

  private readKey(event: Input, input: KeyEvent): void {
    const { window, id } = event;
    if (!input.down) this.chorded.delete(input.code);
    // A shortcut's key repeats as a plain letter if its modifier is let go first.
    if (!input.down || !window || isSilent(input) || this.chorded.has(input.code)) return;
    const character = { Enter: '\n', Tab: '\t' }[chordOf(input)];
    const pasted = this.copied ? undefined : event.pasted;
    const stroke = {
      input:
        character && this.staysInText(event, character, this.typing?.typed.text ?? '')
          ? { ...input, text: character }
          : input,
      pasted,
    };
    const current = this.typing?.gesture.window.id === window.id ? this.typing : undefined;
    if (prints(stroke) || current) {
      const { gesture, typed } = current ?? this.typingIn(window);
      if (typed.apply(stroke))
        return void Object.assign(gesture, {
          text: typed.text,
          replacedAll: typed.replacedAll,
          events: [...gesture.events, id],
        });
    }
    if (input.key === 'Unidentified') return;
    if (input.key.length === 1) this.chorded.add(input.code);
    this.copied ||= copyChords.test(chordOf(input));
    this.add({ kind: 'key', events: [id], window, key: input.key, modifiers: input.modifiers, times: 1 });
  }

  private typingIn(window: WindowInfo, id?: number): { gesture: Typing; typed: TypedText } {
    if (this.typing?.gesture.window.id !== window.id) {
      const gesture: Typing = {
        kind: 'type',
        events: [],
        window,
        text: '',
        secrets: [],
        masked: false,
        replacedAll: false,
      };
      this.gestures.push(gesture);
      this.typing = { gesture, typed: new TypedText() };
    }
    if (id !== undefined) this.typing.gesture.events.push(id);
    return this.typing;
  }

  private readPress({ id, window, element, timeMs }: Input, { at, button, modifiers }: ButtonEvent): void {
    this.press = window && {
      spot: { event: id, window, at, element },
      button,
      modifiers,
      timeMs,
      events: [id],
      path: [],
    };
    this.copied ||= /^(copy|cut)\b/i.test(element?.name ?? '');
  }

  private readRelease(event: Input, { at, button }: ButtonEvent): void {
    if (this.press?.button !== button) return;
    const { timeMs, path, events, ...pressed } = this.press;
    this.press = undefined;
    const { spot } = pressed;
    const cited = { ...pressed, events: [...events, event.id], window: spot.window };
    const release = { event: event.id, window: event.window ?? spot.window, at, element: event.element };
    const reach = Math.max(
      ...[...path, relativeTo(at, spot.at)].map((point) => distance(point, { x: 0, y: 0 })),
    );
    const sameControl =
      spot.element &&
      spot.element.handle === release.element?.handle &&
      !draggableRoles.test(spot.element.role);
    if (release.window.kind === 'popup' && release.window.id !== spot.window.id) {
      // Pressing on a menu and letting go on its item is two clicks.
      this.add({ kind: 'click', ...cited, events, count: 1, timeMs });
      this.add({
        kind: 'click',
        ...pressed,
        spot: release,
        window: release.window,
        events: [event.id],
        count: 1,
        timeMs,
      });
    } else if (reach > (sameControl ? 4 * slipPixels : slipPixels)) {
      this.add({ kind: 'drag', ...cited, path: [...path, relativeTo(at, spot.at)], release });
    } else if (event.timeMs - timeMs >= holdMs)
      this.add({ kind: 'hold', ...cited, durationMs: event.timeMs - timeMs });
    else this.add({ kind: 'click', ...cited, count: 1, timeMs });
  }

  private add(gesture: Gesture): void {
    this.typing = undefined;
    const last = this.gestures.at(-1);
    const joined = last?.window.id === gesture.window.id ? join(last, gesture) : undefined;
    if (last && joined)
      this.gestures[this.gestures.length - 1] = { ...joined, events: [...last.events, ...gesture.events] };
    else this.gestures.push(gesture);
  }
}

/** Two gestures that are really one: a double click, a longer scroll or a repeated key. */
function join(first: Gesture, second: Gesture): Gesture | undefined {
  if (!('modifiers' in first && 'modifiers' in second) || first.modifiers.join() !== second.modifiers.join())
    return undefined;
  if (first.kind === 'click' && second.kind === 'click') {
    const close =
      distance(first.spot.at, second.spot.at) <= slipPixels && second.timeMs - first.timeMs <= doubleClickMs;
    return close && first.button === second.button && first.count < 3
      ? { ...first, count: first.count + 1, timeMs: second.timeMs }
      : undefined;
  }
  if (first.kind === 'scroll' && second.kind === 'scroll') {
    const [a, b] = [first.notches, second.notches];
    return a.x * b.x + a.y * b.y > 0 ? { ...first, notches: { x: a.x + b.x, y: a.y + b.y } } : undefined;
  }
  const repeats =
    first.kind === 'key' &&
    second.kind === 'key' &&
    first.key === second.key &&
    repeatableKeys.test(chordOf(first));
  return repeats && first.times < 1000 ? { ...first, times: first.times + 1 } : undefined;
}

export function readGestures(events: TraceEvent[], staysInText: StaysInText): Gesture[] {
  const reader = new GestureReader(staysInText);
  for (const event of events) reader.read(event);
  return reader.gestures;
}

export const firstEventOf = ({ events }: Cited): number => events[0] ?? 0;
export const lastEventOf = ({ events }: Cited): number => events.at(-1) ?? 0;
