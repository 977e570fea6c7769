import { contains, type Point } from '../../artifacts-schema/geometry.ts';
import type { Desktop, Indicator, Undo } from '../desktop.ts';
import { inOrder } from '../../artifacts-schema/in-order.ts';

// Reaching for the Stop button moves the pointer, which pauses the run. The button must still be there.
const lingerMs = 4000;

type Buttons = Parameters<Desktop['showIndicator']>[0];

/** What lasts only while we drive: the indicator, and keeping the machine awake. Calls take effect in order. */
export class Signage {
  readonly #desktop: Desktop;
  readonly #buttons: Buttons;
  #indicator: Indicator | undefined;
  #allowSleep: Undo | undefined;
  #lingering: NodeJS.Timeout | undefined;
  readonly #inTurn = inOrder();

  constructor(desktop: Desktop, buttons: Buttons) {
    this.#desktop = desktop;
    this.#buttons = buttons;
  }

  raise(): Promise<void> {
    this.#stopLingering();
    return this.#inTurn(async () => {
      this.#allowSleep ??= await this.#desktop.keepAwake();
      this.#indicator ??= await this.#desktop.showIndicator(this.#buttons);
    });
  }

  /** Never rejects: where the desktop has gone, so has the indicator. */
  lower(): Promise<void> {
    this.#stopLingering();
    return this.#inTurn(async () => {
      this.#allowSleep?.();
      this.#allowSleep = undefined;
      await this.#hide();
    }).catch(() => {});
  }

  lowerSoon(): void {
    this.#lingering ??= setTimeout(() => void this.lower(), lingerMs);
  }

  /** Takes the indicator away until the next `raise` if it lies over `point`, so that we never click it. */
  async uncover(point: Point): Promise<void> {
    const bounds = this.#indicator?.bounds;
    if (bounds && contains(bounds, point)) await this.#inTurn(() => this.#hide());
  }

  #stopLingering(): void {
    clearTimeout(this.#lingering);
    this.#lingering = undefined;
  }

  async #hide(): Promise<void> {
    const indicator = this.#indicator;
    this.#indicator = undefined;
    await indicator?.hide();
  }
}
