import x11 from 'x11';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Undo } from '../desktop.ts';
import { eventCodes, unlessLost, type Connection, type XEvent } from './connection.ts';
import { describeWindow } from './describe-window.ts';
import { lineageOf, readTopLevels } from './top-levels.ts';

const { destroy, unmap, map, reparent, configure, circulate, property, focusIn, focusOut } = eventCodes;
const structureCodes = [destroy, unmap, map, reparent, configure, circulate];
const watchedProperties = [
  '_NET_CLIENT_LIST',
  '_NET_WM_NAME',
  'WM_NAME',
  'WM_TRANSIENT_FOR',
  '_NET_WM_WINDOW_TYPE',
  '_GTK_FRAME_EXTENTS',
];
const focusFollowsPointer = 1;

const floats = ({ kind }: WindowInfo) => kind === 'popup' || kind === 'tooltip';

/** Toolkits hold grabs with specks of windows, or with ones off the screen. */
const isSpeck = ({ bounds }: WindowInfo) =>
  bounds.width * bounds.height <= 4 || bounds.x + bounds.width <= 0 || bounds.y + bounds.height <= 0;

/** The desktop's windows, read again only after the server has told of a change. */
export class Windows {
  readonly #x: Connection;
  readonly #watched: number[];
  #list?: Promise<WindowInfo[]>;
  #focus?: { window: number; lineage: Promise<number[]> };

  static async open(x: Connection): Promise<Windows> {
    // Qt answers pings to those who follow the root's own structure.
    const { StructureNotify, SubstructureNotify, PropertyChange } = x11.eventMask;
    x.client.ChangeWindowAttributes(x.root, {
      eventMask: StructureNotify | SubstructureNotify | PropertyChange,
    });
    const [watched] = await Promise.all([
      Promise.all(watchedProperties.map((name) => x.atom(name))),
      x.extension('res'),
    ]);
    return new Windows(x, watched);
  }

  private constructor(x: Connection, watched: number[]) {
    this.#x = x;
    this.#watched = watched;
    x.onEvent((event) => {
      if (this.#isChange(event)) this.#list = this.#focus = undefined;
    });
  }

  #isChange({ code, bytes }: XEvent): boolean {
    if (code === property) return this.#watched.includes(bytes.readUInt32LE(8));
    return structureCodes.includes(code) && !this.#x.isOurs(bytes.readUInt32LE(8));
  }

  onChange(listener: () => void): Undo {
    return this.#x.onEvent((event) => {
      if (this.#isChange(event) || event.code === focusIn || event.code === focusOut) listener();
    });
  }

  async list(): Promise<WindowInfo[]> {
    const focus = await this.#focusLineage();
    const windows = await (this.#list ??= this.#read());
    return windows.map((window) => ({ ...window, focused: focus.includes(Number(window.id)) }));
  }

  async focused(): Promise<string | undefined> {
    return (await this.list()).find(({ focused }) => focused)?.id;
  }

  /** Its round trip also brings in every change made so far. */
  async #focusLineage(): Promise<number[]> {
    const x = this.#x;
    const { focus } = await x.ask('GetInputFocus');
    const window = focus === focusFollowsPointer ? (await x.ask('QueryPointer', x.root)).child : focus;
    if (this.#focus?.window !== window) this.#focus = { window, lineage: lineageOf(x, window) };
    return this.#focus.lineage;
  }

  async #read(): Promise<WindowInfo[]> {
    const { listed, all } = await readTopLevels(this.#x);
    const described = await Promise.all(
      listed.map((each) => describeWindow(this.#x, each, all).catch(unlessLost)),
    );
    const windows = described
      .filter((window) => window !== undefined)
      .filter((window) => !(floats(window) && isSpeck(window)));
    return windows.map((window) => ({ ...window, owner: this.#ownerOf(window, windows) }));
  }

  /** A popup that names no owner, or names its parent menu, belongs to its application's topmost window. */
  #ownerOf(window: WindowInfo, windows: WindowInfo[]): string | undefined {
    const candidates = windows.filter((other) => other !== window && !floats(other));
    const declared = candidates.find(({ id }) => id === window.owner);
    if (declared || !floats(window)) return declared?.id;
    const creatorOf = ({ id }: WindowInfo) => this.#x.creatorOf(Number(id));
    return candidates.find((other) => !other.minimized && creatorOf(other) === creatorOf(window))?.id;
  }
}
