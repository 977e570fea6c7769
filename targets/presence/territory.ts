import { contains, intersection, type Point } from '../../artifacts-schema/geometry.ts';
import { chooseMonitor, monitorOf } from '../../artifacts-schema/monitors.ts';
import type { Monitor, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';
import { Refused } from './hands.ts';

/** The part of the desktop that a run may drive: one monitor, or all of them. */
export class Territory {
  readonly #desktop: Desktop;
  readonly #choice: () => string | undefined;
  #monitors: Monitor[] = [];
  #selected: Monitor | undefined;
  #acceptedFocus: string | undefined;

  constructor(desktop: Desktop, choice: () => string | undefined) {
    this.#desktop = desktop;
    this.#choice = choice;
  }

  /** Takes up a new selection or arrangement of monitors. Called between steps, so that none changes ground. */
  async refresh(): Promise<void> {
    const choice = this.#choice();
    if (choice === undefined) return;
    this.#monitors = await this.#desktop.monitors();
    this.#selected = chooseMonitor(this.#monitors, choice);
  }

  includes(point: Point): boolean {
    return !this.#selected || contains(this.#selected.bounds, point);
  }

  /** Keeps any window that could cover ours, and the dialogs and popups of those, wherever they open. */
  visible(windows: WindowInfo[]): WindowInfo[] {
    const bounds = this.#selected?.bounds;
    if (!bounds) return windows;
    const here = new Set(windows.filter(({ frame }) => intersection(frame, bounds)).map(({ id }) => id));
    return windows.filter(({ id, owner }) => here.has(id) || (owner !== undefined && here.has(owner)));
  }

  requirePoint(point: Point): void {
    if (!this.includes(point)) throw this.#outside(`The point (${point.x}, ${point.y})`);
  }

  requireWindow(window: WindowInfo): void {
    if (this.#isElsewhere(window)) throw this.#outside(`The window of ${window.application}`);
  }

  async acceptFocus(): Promise<void> {
    this.#acceptedFocus = await this.#desktop.focusedWindow();
  }

  /** Our own steps move the focus too, but only among windows on our monitor. */
  async focusHasLeft(): Promise<boolean> {
    const focus = await this.#desktop.focusedWindow();
    if (focus === this.#acceptedFocus) return false;
    const window = (await this.#desktop.windows()).find(({ id }) => id === focus);
    if (window && this.#isElsewhere(window)) return true;
    this.#acceptedFocus = focus;
    return false;
  }

  #isElsewhere({ frame }: WindowInfo): boolean {
    return this.#selected !== undefined && monitorOf(this.#monitors, frame) !== this.#selected;
  }

  #outside(what: string): Refused {
    return new Refused(
      `${what} is not on monitor ${this.#selected?.name}, to which this run is confined. ` +
        'Move the window there, or choose another with --monitor.',
    );
  }
}
