import {
  contains,
  distance,
  grow,
  intersection,
  type Point,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { isBlank } from '../perception/field-box.ts';
import { findPicture } from '../perception/find-picture.ts';
import { boundsOf, crop } from '../perception/pixels.ts';
import { windowAt } from '../window-stack.ts';
import { type Sight, sightOf } from './draft.ts';

/** The pointer rested at `at`, and the screen went from `before` to `after` with no other input. */
export type Hover = {
  at: Point;
  window: WindowInfo;
  timeMs: number;
  before: Sight[];
  after: Sight[];
  popup?: string;
};

const answerMs = 1000;
/** What appears sooner than this after a click or key is taken to be its doing. */
const actionEchoMs = 400;
const nearPixels = 160;
const remembered = 24;

/** Whether two sights of a window show the same thing at a point, highlights aside. Blank shows nothing. */
async function showsTheSame(
  from: Sight | undefined,
  other: Sight | undefined,
  point: Point,
): Promise<boolean | 'blank'> {
  if (
    !from?.pixels ||
    other?.pixels?.width !== from.pixels.width ||
    other.pixels.height !== from.pixels.height
  )
    return 'blank';
  const { x, y } = relativeTo(point, from.window.bounds);
  const patch = intersection({ x: x - 24, y: y - 8, width: 48, height: 16 }, boundsOf(from.pixels));
  const room = patch && intersection(grow(patch, 4), boundsOf(from.pixels));
  if (!patch || !room || isBlank(from.pixels, patch)) return 'blank';
  return (await findPicture(crop(other.pixels, room), crop(from.pixels, patch))).length > 0;
}

/** Whether a hover drew, within its own window, the control that was then pressed. */
async function revealed(hover: Hover, pressed: Sight | undefined, at: Point): Promise<boolean> {
  const [before, after] = [sightOf(hover.before, hover.window), sightOf(hover.after, hover.window)];
  const away = distance(hover.at, at);
  if (pressed?.window.id !== hover.window.id || away > 3 * nearPixels || away < 12) return false;
  return (
    (await showsTheSame(pressed, before, at)) === false &&
    (await showsTheSame(pressed, after, at)) === true &&
    (await showsTheSame(before, after, hover.at)) === true
  );
}

/** Most moves mean nothing. This keeps those that the screen answered, until the next action shows which mattered. */
export class Hovers {
  private candidates: Hover[] = [];
  private pointer: { at: Point; timeMs: number } | undefined;
  private action = { at: undefined as Point | undefined, timeMs: 0, answered: false };

  moved(at: Point): void {
    if (this.pointer || !this.action.at || distance(at, this.action.at) > 6)
      this.pointer = { at, timeMs: performance.now() };
  }

  /** Returns the candidates since the action before. */
  acted(at?: Point): Hover[] {
    const { candidates } = this;
    this.action = {
      at: at ?? this.pointer?.at ?? this.action.at,
      timeMs: performance.now(),
      answered: false,
    };
    this.pointer = undefined;
    this.candidates = [];
    return candidates;
  }

  glanced(before: Sight[], after: Sight[]): void {
    const { pointer, action } = this;
    const timeMs = performance.now();
    const popup = after.find(({ window }) => window.kind === 'popup' && !sightOf(before, window))?.window;
    const afterAction = !action.answered && timeMs - action.timeMs < actionEchoMs;
    if (popup) action.answered = true;
    if (!pointer || afterAction || timeMs - pointer.timeMs > answerMs) return;
    const window = windowAt(
      before.map((sight) => sight.window),
      pointer.at,
    );
    if (
      !window ||
      (popup && (popup.application !== window.application || contains(popup.bounds, pointer.at)))
    )
      return;
    if (
      !popup &&
      (window.kind === 'popup' || sightOf(before, window)?.pixels === sightOf(after, window)?.pixels)
    )
      return;
    const kept = this.candidates.filter(
      (hover, index, all) => hover.popup !== undefined || index >= all.length - remembered,
    );
    this.candidates = [
      ...kept.slice(-2 * remembered),
      { at: pointer.at, window, timeMs, before, after, popup: popup?.id },
    ];
  }
}

/** The hovers without which a press at `at` could not have been made, in order. */
export async function hoversBehind(
  candidates: Hover[],
  sights: Sight[],
  window: WindowInfo,
  at: Point,
): Promise<Hover[]> {
  if (window.kind === 'popup') {
    const last = (hover: Hover) => candidates.findLast(({ popup }) => popup === hover.popup) === hover;
    return candidates.filter(
      (hover) => last(hover) && sights.some((sight) => sight.window.id === hover.popup),
    );
  }
  for (const hover of candidates.toReversed()) {
    if (hover.popup === undefined && (await revealed(hover, sightOf(sights, window), at))) return [hover];
  }
  return [];
}
