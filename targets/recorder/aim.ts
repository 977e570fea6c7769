import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { areaOf, contains, distance, type Point } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';
import type { Pixels } from '../perception/pixels.ts';
import { windowAt } from '../window-stack.ts';
import { type Sight, sightOf } from './draft.ts';
import type { Lookout } from './lookout.ts';
import { isSameControl, mayHaveMoved } from './still-there.ts';

/** The screen just before an input, and where that input went. */
export type Aim = { sights: Sight[]; window?: WindowInfo; element?: Element };

/** Longer than this, and a person would feel the pointer stick. */
const longestHoldMs = 60;
const treePatienceMs = 30;
const paintPatienceMs = 2000;
/** A held press is inspected within this of being reported. */
const inspectionLagMs = 40;

const isSamePlace = (a: Point, b: Point) => distance(a, b) <= 5;

/** The smallest control at a point; of equals, the deepest. */
export const innermostAt = (elements: Element[] | undefined, at: Point): Element | undefined =>
  elements
    ?.filter(({ bounds }) => contains(bounds, at))
    .findLast((element, _, all) => all.every(({ bounds }) => areaOf(element.bounds) <= areaOf(bounds)));

/** Works out what each input was aimed at. Its methods are called as the input arrives, before the screen answers. */
export class Aiming {
  private inspection: { at: Point; timeMs: number; aim: Promise<Aim & { late: boolean }> } | undefined;
  /** Those whose aim is still being worked out. */
  private presses: { at: Point; movedOn: boolean }[] = [];
  private readonly signals = new EventEmitter().setMaxListeners(0);
  private readonly desktop: Desktop;
  private readonly lookout: Lookout;

  constructor(desktop: Desktop, lookout: Lookout) {
    this.desktop = desktop;
    this.lookout = lookout;
  }

  /** Looks now, which is right only while the application has nothing to react to. */
  async afresh(at: Point, patienceMs: number): Promise<Aim> {
    await this.lookout.look();
    const seen = this.lookout.latest;
    const window = windowAt(
      seen.map((sight) => sight.window),
      at,
    );
    const element = window && (await this.desktop.accessibility.elementAt(window, at));
    await this.lookout.readTrees(patienceMs);
    const read = this.lookout.latest;
    const own = sightOf(read, window);
    if (own && element?.role === 'table cell' && !own.elements?.some(({ role }) => role === element.role)) {
      // A large table's cells are left out of the tree, but a row is known by its other cells.
      const area = { ...own.window.bounds, y: element.bounds.y, height: element.bounds.height };
      const row = await this.desktop.accessibility.elements(own.window, {
        roles: ['table cell', 'table column header'],
        area,
      });
      own.elements = [...(own.elements ?? []), ...row];
    }
    return {
      sights: seen.map((sight) => ({ ...sight, elements: sightOf(read, sight.window)?.elements })),
      window,
      element,
    };
  }

  /**
   * For while the backend holds a press back. It lets go as soon as the pointer has moved on, because a script's
   * later presses, queued behind this one, would all land wherever the pointer had got to.
   */
  async inspect(at: Point): Promise<void> {
    const letGo = Promise.withResolvers<void>();
    let isHeld = true;
    const onMove = () =>
      this.presses.some((press) => press.movedOn && isSamePlace(press.at, at)) && letGo.resolve();
    const aim = this.afresh(at, treePatienceMs).then((seen) => ({ ...seen, late: !isHeld }));
    this.inspection = { at, timeMs: performance.now(), aim };
    this.signals.on('moved', onMove).emit('begun');
    onMove();
    await Promise.race([aim, letGo.promise, pause(longestHoldMs)]).finally(() =>
      this.signals.off('moved', onMove),
    );
    isHeld = false;
  }

  moved(to: Point): void {
    for (const press of this.presses) press.movedOn ||= !isSamePlace(press.at, to);
    this.signals.emit('moved');
  }

  async ofPress(at: Point): Promise<Aim> {
    const press = { at, movedOn: false };
    this.presses.push(press);
    const unheld = this.ofPointer(at);
    const isThisPress = () =>
      this.inspection &&
      isSamePlace(this.inspection.at, at) &&
      performance.now() - this.inspection.timeMs < 2000;
    if (!isThisPress())
      await once(this.signals, 'begun', { signal: AbortSignal.timeout(inspectionLagMs) }).catch(() => {});
    const held = isThisPress() ? this.inspection?.aim : undefined;
    if (held) this.inspection = undefined;
    const [earlier, inspected] = await Promise.all([unheld, held]).finally(
      () => (this.presses = this.presses.filter((other) => other !== press)),
    );
    if (!inspected?.late) return inspected ?? earlier;
    // The application may have reacted, so only what the tree from before cannot hold is taken: a large table's cell.
    return earlier.element?.role.endsWith('table') && inspected.element?.role === 'table cell'
      ? inspected
      : earlier;
  }

  /** The application may be reacting already, so the tree from before counts for more than a fresh answer. */
  async ofPointer(at: Point): Promise<Aim> {
    const sights = this.lookout.latest;
    const window = windowAt(
      sights.map((sight) => sight.window),
      at,
    );
    if (!window) return { sights };
    const elements = sightOf(sights, window)?.elements ?? (await this.lookout.treeOf(window));
    const known = innermostAt(elements, at);
    const frame = sightOf(sights, window)?.pixels;
    const isDoubtful =
      known && window.kind !== 'popup'
        ? mayHaveMoved(known, window, this.lookout.frameOfTree(window), frame)
        : !elements;
    const element = isDoubtful ? await this.secondOpinion(window, at, frame, known) : known;
    return {
      sights: sights.map((sight) => (sight.window === window ? { ...sight, elements } : sight)),
      window,
      element,
    };
  }

  /**
   * The tree is older than `frame`, and an answer now is newer. If they differ, the new one counts only where the
   * screen has stood still since. With neither, the step is left to its picture, which cannot be out of date.
   */
  private async secondOpinion(
    window: WindowInfo,
    at: Point,
    frame: Pixels | undefined,
    known: Element | undefined,
  ): Promise<Element | undefined> {
    const fresh = await this.desktop.accessibility.elementAt(window, at);
    if (isSameControl(fresh, known)) return known;
    await this.desktop.caughtUp(window, AbortSignal.timeout(paintPatienceMs));
    await this.lookout.look();
    const now = sightOf(this.lookout.latest, window)?.pixels;
    return fresh && now && !mayHaveMoved(fresh, window, frame, now) ? fresh : undefined;
  }

  /** `isCommand` says that the key may have opened a window. Text is sooner typed into one that we have yet to see. */
  async ofKey(isCommand = false): Promise<Aim> {
    const sights = this.lookout.beforeKey();
    const seen = sights.find(({ window }) => window.focused)?.window;
    const id = await this.desktop.focusedWindow();
    if (seen && (id === seen.id || id === undefined)) return { sights, window: seen };
    // Either the focus moved just before this key, or this key has already closed its window or opened another.
    await this.lookout.look();
    const now = this.lookout.latest;
    const window = now.find((sight) => sight.window.id === id)?.window;
    const closedByKey = seen && !sightOf(now, seen) && sightOf(sights, window);
    const openedByKey = isCommand && seen && window && !sightOf(sights, window);
    return closedByKey || openedByKey ? { sights, window: seen } : { sights: now, window };
  }
}
