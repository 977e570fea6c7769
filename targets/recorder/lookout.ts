import { setTimeout as pause } from 'node:timers/promises';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Pixels } from '../perception/pixels.ts';
import { captureWindow } from '../window-stack.ts';
import { type Sight, sightOf } from './draft.ts';

const frameGapMs = 10;
/** For backends that report no changes. */
const pollMs = 60;
/** Reading a tree slows the application, so it waits for a lull, and afterwards rests as long as it took. */
const lullMs = 50;
const blankReads = 20;
/** Input is reported within this of happening. */
export const reportLagMs = 25;

type Tree = {
  elements?: Element[];
  /** The frames at which the latest reading began, and the one that gave `elements`. */
  readFrom?: Pixels;
  describes?: Pixels;
  reading?: Promise<void>;
  restUntilMs?: number;
  blanks?: number;
};

const samePixels = (a: Pixels, b: Pixels) => a.width === b.width && Buffer.compare(a.data, b.data) === 0;

/** Keeps a recent picture and tree of each window that matters, so that there is always one from before an event. */
export class Lookout {
  /** Every window, topmost first. Only those that matter have pixels. */
  private sights: Sight[] = [];
  private readonly trees = new Map<string, Tree>();
  private readonly desktop: Desktop;
  private readonly matters: (window: WindowInfo) => boolean;
  private looking: Promise<unknown> = Promise.resolve();
  /** What was seen before the latest change that broke a lull, and when that change was noticed. */
  private lull = { sights: this.sights, endedAtMs: -Infinity };
  /** Whether the desktop has changed since the latest look began. */
  behind = true;
  changedAtMs = 0;
  onGlance: (before: Sight[], now: Sight[]) => void = () => {};

  constructor(desktop: Desktop, matters: (window: WindowInfo) => boolean) {
    this.desktop = desktop;
    this.matters = matters;
  }

  get latest(): Sight[] {
    return this.sights.map((sight) => ({ ...sight, elements: this.trees.get(sight.window.id)?.elements }));
  }

  /** For a key that was just reported. Its echo can be seen first, so a lull that has only now ended still counts. */
  beforeKey(): Sight[] {
    return performance.now() - this.lull.endedAtMs < reportLagMs ? this.lull.sights : this.latest;
  }

  async keepWatch(signal: AbortSignal): Promise<void> {
    const unsubscribe = this.desktop.onChange(() => (this.behind = true));
    let lookedAtMs = 0;
    try {
      while (!signal.aborted) {
        if (this.behind || performance.now() - lookedAtMs > pollMs) {
          await this.look();
          lookedAtMs = performance.now();
        }
        const lull = performance.now() - this.changedAtMs > lullMs;
        for (const sight of this.sights) {
          const rested = performance.now() > (this.trees.get(sight.window.id)?.restUntilMs ?? 0);
          if ((lull && rested) || sight.window.kind === 'popup') void this.readTree(sight);
        }
        await pause(frameGapMs);
      }
    } finally {
      unsubscribe();
    }
  }

  look(): Promise<void> {
    const look = this.looking.then(() => this.glance());
    this.looking = look.catch(() => {});
    return look;
  }

  /** Brings the trees up to date, or as many as can be within `patienceMs`. */
  async readTrees(patienceMs: number): Promise<void> {
    const reads = this.sights.map(async (sight) => {
      await this.trees.get(sight.window.id)?.reading;
      await this.readTree(sight);
    });
    await Promise.race([Promise.all(reads), pause(patienceMs, undefined, { ref: false })]);
  }

  /** A window's tree, waiting for its first reading if that is under way. */
  async treeOf({ id }: WindowInfo): Promise<Element[] | undefined> {
    const tree = this.trees.get(id);
    if (!tree?.elements) await tree?.reading;
    return tree?.elements;
  }

  /** What a window looked like when its tree was read. */
  frameOfTree({ id }: WindowInfo): Pixels | undefined {
    return this.trees.get(id)?.describes;
  }

  private async glance(): Promise<void> {
    this.behind = false;
    const stack = (await this.desktop.windows()).filter(
      ({ minimized, kind }) => !minimized && kind !== 'tooltip',
    );
    const [before, stillSinceMs] = [this.latest, this.changedAtMs];
    this.sights = await Promise.all(
      stack.map(async (window): Promise<Sight> => {
        if (!this.matters(window)) return { window };
        const [old, pixels] = [
          sightOf(before, window)?.pixels,
          await captureWindow(this.desktop, stack, window),
        ];
        if (old && samePixels(old, pixels)) return { window, pixels: old };
        if (!old || changedAreas(old, pixels).length > 0) this.changedAtMs = performance.now();
        return { window, pixels };
      }),
    );
    if (before.length !== stack.length) this.changedAtMs = performance.now();
    else if (this.changedAtMs - stillSinceMs > lullMs)
      this.lull = { sights: before, endedAtMs: this.changedAtMs };
    for (const id of this.trees.keys()) if (!stack.some((window) => window.id === id)) this.trees.delete(id);
    this.onGlance(before, this.latest);
  }

  private readTree({ window, pixels }: Sight): Promise<void> | undefined {
    const tree = this.trees.get(window.id) ?? {};
    this.trees.set(window.id, tree);
    // A window can be on the screen before its application describes it.
    const tryAgain = tree.elements?.length === 0 && (tree.blanks ?? 0) < blankReads;
    if (!pixels || tree.reading || (tree.readFrom === pixels && !tryAgain)) return tree.reading;
    if (tryAgain) tree.blanks = (tree.blanks ?? 0) + 1;
    const onlyCaret =
      tree.readFrom && tree.elements?.length && changedAreas(tree.readFrom, pixels).length === 0;
    tree.readFrom = pixels;
    if (onlyCaret) return undefined;
    const beganMs = performance.now();
    tree.reading = this.desktop.accessibility
      .elements(window)
      // A menu that closes while it is being read has no elements, though it had them when it was clicked.
      .then(
        (elements) => {
          if (elements.length > 0 || !tree.elements) Object.assign(tree, { elements, describes: pixels });
        },
        () => {},
      )
      .finally(() =>
        Object.assign(tree, { reading: undefined, restUntilMs: 2 * performance.now() - beganMs }),
      );
    return tree.reading;
  }
}
