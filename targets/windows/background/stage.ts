import { contains, type Point } from '../../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../../artifacts-schema/screen.ts';
import { listWindows } from '../window-list.ts';

const takesKeys = ({ kind }: WindowInfo): boolean => kind === 'main' || kind === 'dialog';

/** The desktop as it would be if the window that we drive were in front. Nothing on the real one moves. */
export class Stage {
  /** Starts as the window that is really in front, and from then on only we change it. */
  #chosen = listWindows().find(({ focused }) => focused);

  get pid(): number | undefined {
    return this.#chosen?.pid;
  }

  choose(window: WindowInfo): void {
    this.#chosen = window;
  }

  /** The chosen window under its dialogs and popups, then the rest of its application's, then all others. */
  windows(): WindowInfo[] {
    const all = listWindows();
    const ownerOf = (window: WindowInfo) => all.find(({ id }) => id === window.owner);
    const lineOf = (window: WindowInfo | undefined, depth = all.length): string[] =>
      window && depth > 0 ? [window.id, ...lineOf(ownerOf(window), depth - 1)] : [];
    const head = lineOf(this.#chosen).at(-1) ?? '';
    const rank = (window: WindowInfo) => lineOf(window).indexOf(head) + 1 + Number(window.pid === this.pid);
    const staged = all.toSorted((a, b) => rank(b) - rank(a));
    const front = staged.find((window) => rank(window) > 0 && takesKeys(window));
    return staged.map((window) => ({ ...window, focused: window === front }));
  }

  focused(): WindowInfo | undefined {
    return this.windows().find(({ focused }) => focused);
  }

  at(point: Point): WindowInfo | undefined {
    return this.windows().find(({ frame, minimized }) => !minimized && contains(frame, point));
  }
}
