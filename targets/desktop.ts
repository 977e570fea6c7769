import type { Point, Rect } from '../artifacts-schema/geometry.ts';
import type { Button, InputEvent, Key } from '../artifacts-schema/input.ts';
import type { Obstacle } from '../artifacts-schema/interruption.ts';
import type { Element, LaunchCommand, Monitor, Platform, WindowInfo } from '../artifacts-schema/screen.ts';
import type { Pixels } from './perception/pixels.ts';

export type Undo = () => void;

/** Elementary events, with no guard. Each resolves once the window system has it. Only `Hands` calls these. */
export interface Input {
  move(to: Point): Promise<void>;
  button(button: Button, down: boolean): Promise<void>;
  /** Right and down are positive. */
  wheel(notches: Point): Promise<void>;
  key(key: Key, down: boolean): Promise<void>;
  /**
   * Types exactly `text` under any layout and lock state, and leaves those and the clipboard as they were.
   * A line feed is Enter and a tab is Tab. `beforeKey` is awaited before each character, and ends typing by throwing.
   */
  type(text: string, beforeKey: () => Promise<void>): Promise<void>;
  /** Restores, raises and focuses a window. */
  activate(window: WindowInfo): Promise<void>;
}

/**
 * Reads controls that are showing. An application that has no tree, has gone or does not answer within a
 * deadline gives nothing; these never throw for that.
 */
export interface Accessibility {
  /**
   * The controls within a window's bounds, in tree order; for a popup, those of that popup alone. A filter makes the
   * search cheaper, not just the result shorter. The cells of a large table need only be given if their role is
   * asked for, and then only those in view that touch `area`.
   */
  elements(
    window: WindowInfo,
    filter?: { roles: string[]; name?: (name: string) => boolean; area?: Rect },
  ): Promise<Element[]>;
  /** The innermost control at a point. If that is `expected`, it need not be described again. */
  elementAt(window: WindowInfo, point: Point, expected?: Element): Promise<Element | undefined>;
  /** Whether a pane that the control scrolls in hides it at a point. Not every backend can say. */
  isCutOffAt?(element: Element, point: Point): Promise<boolean | undefined>;
  /** The control that keys would go to; in a table, the active cell. */
  focused(window: WindowInfo): Promise<Element | undefined>;
  /** The control as it is now, with the ancestry that it had. */
  refresh(element: Element): Promise<Element | undefined>;
  /** Looks down a cell's whole column, in view or not. Nothing if that took too long. Not every backend can. */
  searchColumn?(
    cell: Element,
    isWanted: (name: string) => boolean,
    mostRows: number,
  ): Promise<ColumnSearch | undefined>;
}

/** The cell's `own` row, and the `rows` with a wanted name unless the table has too many. Neither, if it cannot say. */
export type ColumnSearch = { own?: number; rows?: number[] };

export interface Indicator {
  /** Where it is drawn. `windows` and `capture` leave it out, and we must not click there. */
  readonly bounds: Rect | undefined;
  hide(): Promise<void>;
}

/** One desktop of the machine that the agent runs on. Every backend passes the same contract suite. */
export interface Desktop {
  /** Tells this desktop from the machine's others, and is the same for every process that opens it. */
  readonly id: string;
  readonly platform: Platform;
  readonly input: Input;
  readonly accessibility: Accessibility;
  /** Resolves when the desktop has gone or was closed. From then on every call rejects. */
  readonly lost: Promise<void>;

  monitors(): Promise<Monitor[]>;
  /** Top-level windows, popups included, topmost first. Cheap enough to ask every few milliseconds. */
  windows(): Promise<WindowInfo[]>;
  /** The id of the window with the keyboard focus at this instant. Cheap enough to ask before every key. */
  focusedWindow(): Promise<string | undefined>;
  /** What the screen shows there. Parts that are off the screen are black. */
  capture(area: Rect): Promise<Pixels>;
  /** Resolves when the window's application has handled the input sent so far, has gone, or `signal` aborts. */
  caughtUp(window: WindowInfo, signal: AbortSignal): Promise<void>;
  /** Calls back when pixels or windows may have changed. A backend with no such events never calls. */
  onChange(listener: () => void): Undo;
  /** The command that started the window's process. */
  launchCommandOf(window: WindowInfo): Promise<LaunchCommand | undefined>;
  readClipboard(): Promise<string | undefined>;

  /** Reports, in order, all input that this `Desktop` did not send. Resolves once none can be missed. */
  onPersonInput(listener: (event: InputEvent, timeMs: number) => void): Promise<Undo>;
  /**
   * Keeps each press of a button from its application until `inspect` settles, or briefly at most.
   * Where that is impossible, as under an open menu, the press goes through and `inspect` is not called.
   * `onPersonInput` is not held up: it reports the press as it happens, just before or just after `inspect` is
   * called, and may report later events before `inspect` settles.
   * A backend that can also keeps `ownKeys` from applications altogether.
   */
  holdPresses(inspect: (at: Point) => Promise<void>, ownKeys?: Key[]): Promise<Undo>;

  /** Takes the desktop's one lock, which ends with this process at the latest. Nothing if another holds it. */
  claim(): Promise<Undo | undefined>;
  /** How long ago the last input from any source was. */
  idleMs(): Promise<number>;
  /** What is down at this instant, whoever holds it. A key with no name is `Unidentified`. */
  heldInput(): Promise<{ keys: string[]; buttons: Button[] }>;
  /** What would swallow input meant for `window`. Its own application's open menu is no obstacle. */
  obstacle(window?: WindowInfo): Promise<Obstacle | undefined>;
  showIndicator(handlers: { onPause: () => void; onStop: () => void }): Promise<Indicator>;
  keepAwake(): Promise<Undo>;
  /** Releases whatever a killed agent left down, and restores the layout and locks that it had changed. */
  releaseLeftovers(held: { keys: Key[]; buttons: Button[] }): Promise<void>;
  close(): Promise<void>;
}
