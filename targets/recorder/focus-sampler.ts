import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';

export type FocusSample = { element?: Element; left?: Element; fields?: Element[] };

const fieldRoles = ['text', 'entry', 'password text', 'spin button'];

const catchUpMs = 2000;

/** Reads the focused control, and the one that it took over from, once the application has handled its input. */
export class FocusSampler {
  private last: Element | undefined;
  private readonly desktop: Desktop;

  constructor(desktop: Desktop) {
    this.desktop = desktop;
  }

  async sampleWithFields(window: WindowInfo): Promise<FocusSample> {
    const sample = await this.sample(window);
    return { ...sample, fields: await this.desktop.accessibility.elements(window, { roles: fieldRoles }) };
  }

  async sample(window: WindowInfo): Promise<FocusSample> {
    const { desktop } = this;
    await desktop.caughtUp(window, AbortSignal.timeout(catchUpMs));
    const id = await desktop.focusedWindow();
    const focused = id === window.id ? window : (await desktop.windows()).find((other) => other.id === id);
    const element =
      focused?.application === window.application ? await desktop.accessibility.focused(focused) : undefined;
    const previous = this.last;
    this.last = element;
    const left =
      previous && previous.handle !== element?.handle
        ? await desktop.accessibility.refresh(previous)
        : undefined;
    return { element, left };
  }
}
