import { setTimeout as pause } from 'node:timers/promises';
import { centreOf, offsetBy, type Rect } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { gapDown } from '../../targets/perception/phrases.ts';
import { Unmet, waitFor } from '../../targets/steps/waiting.ts';
import type { Stage } from '../stage/stage.ts';

const glanceMs = 450;
const patienceMs = 40_000;

/** Plays someone who reads the screen, and works at a person's pace. */
export class Person {
  readonly #stage: Stage;
  readonly #desktop: Desktop;

  constructor(stage: Stage, desktop: Desktop) {
    [this.#stage, this.#desktop] = [stage, desktop];
  }

  #until<T>(what: string, look: () => Promise<T | undefined>): Promise<T> {
    return waitFor({ desktop: this.#desktop, signal: new AbortController().signal }, patienceMs, async () => {
      const found = await look();
      if (!found) throw new Unmet(`The person who demonstrates cannot see ${what}.`);
      return found;
    });
  }

  /** Waits for a window with such a title to have the focus. */
  waitFor(title: RegExp): Promise<WindowInfo> {
    return this.#until(`a window called ${title}`, async () =>
      (await this.#desktop.windows()).find((window) => window.focused && title.test(window.title)),
    );
  }

  /** The places that show a text in the topmost window, from the top. */
  see(text: string): Promise<Rect[]> {
    return this.#until(`"${text}"`, async () => {
      const window = (await this.#desktop.windows()).find(({ kind, focused }) => focused || kind === 'popup');
      if (!window) return undefined;
      const { matches, unsure } = await findText(await this.#desktop.capture(window.bounds), text);
      const places = (matches.length > 0 ? matches : unsure).map((area) => offsetBy(area, window.bounds));
      return places.length > 0 ? places.toSorted((a, b) => a.y - b.y) : undefined;
    });
  }

  async #do(...command: (string | number)[]): Promise<void> {
    await this.#stage.xdotool(...command);
    await pause(glanceMs);
  }

  async #clickAt(area: Rect | undefined, right = 0, down = 0): Promise<void> {
    if (!area) throw new Error('The person who demonstrates has nothing to click.');
    const { x, y } = centreOf(area);
    await this.#do('mousemove', x + right, y + down);
    await this.#do('click', 1);
  }

  /** Clicks the lowest place with a text, or that far to the right of it and below. */
  async click(text: string, right = 0, down = 0): Promise<void> {
    await this.#clickAt((await this.see(text)).at(-1), right, down);
  }

  async clickOnLine(line: string, text: string): Promise<void> {
    const [name] = await this.see(line);
    await this.#clickAt((await this.see(text)).find((area) => name && gapDown(area, name) < 0));
  }

  async scroll(over: string, notches: number): Promise<void> {
    const [area] = await this.see(over);
    await this.#do('mousemove', area?.x ?? 0, area?.y ?? 0, 'click', '--repeat', notches, 5);
  }

  type(text: string): Promise<void> {
    return this.#do('type', '--delay', 50, text);
  }

  press(chord: string): Promise<void> {
    return this.#do('key', chord);
  }
}
