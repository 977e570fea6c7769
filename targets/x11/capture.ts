import { LRUCache } from 'lru-cache';
import type { Segment } from 'x11';
import { areaOf, intersection, relativeTo, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Pixels } from '../perception/pixels.ts';
import { unlessLost, type Connection } from './connection.ts';
import { type DamagedArea, joined } from './damage.ts';

const zPixmap = 2;
const allPlanes = 0xffff_ffff;
const opaqueBlack = 0xff00_0000 | 0;

const wordsOf = (bytes: Uint8Array) =>
  bytes.byteOffset % 4 === 0
    ? new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2)
    : new Int32Array(Uint8Array.from(bytes).buffer);

function blackPixels({ width, height }: Rect): Pixels {
  return { width, height, data: new Uint8Array(new Int32Array(width * height).fill(opaqueBlack).buffer) };
}

/** The server's pixels are blue, green, red and a spare byte. */
function paintNative(target: Pixels, { x, y, width, height }: Rect, native: Uint8Array): void {
  const [from, to] = [wordsOf(native), wordsOf(target.data)];
  for (let row = 0, source = 0; row < height; row++) {
    for (let at = (y + row) * target.width + x, end = at + width; at < end; at++) {
      const pixel = from[source++] ?? 0;
      to[at] = opaqueBlack | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
    }
  }
}

function paste(target: Pixels, source: Pixels, at: Point): void {
  const { width, height } = target;
  const overlap = intersection(
    { x: 0, y: 0, width, height },
    { ...at, width: source.width, height: source.height },
  );
  if (!overlap) return;
  for (let y = overlap.y; y < overlap.y + overlap.height; y++) {
    const start = ((y - at.y) * source.width + overlap.x - at.x) * 4;
    target.data.set(source.data.subarray(start, start + overlap.width * 4), (y * width + overlap.x) * 4);
  }
}

function showsAt(frame: Pixels, { x, y }: Point, { width, height, data }: Pixels): boolean {
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * frame.width + x) * 4;
    const own = frame.data.subarray(start, start + width * 4);
    if (Buffer.compare(own, data.subarray(row * width * 4, (row + 1) * width * 4)) !== 0) return false;
  }
  return true;
}

/** A frame of `area` with one part read anew. If that is unchanged it is the very same, and what was worked out from it holds. */
function revised(last: Pixels | undefined, area: Rect, part: Rect, fresh: Pixels): Pixels {
  const at = relativeTo(part, area);
  if (last && showsAt(last, at, fresh)) return last;
  if (!last || areaOf(part) === areaOf(area)) return { ...fresh, data: new Uint8Array(fresh.data) };
  const frame = { ...last, data: new Uint8Array(last.data) };
  paste(frame, fresh, at);
  return frame;
}

type Damage = Pick<DamagedArea, 'take' | 'latest'>;
type Patch = { at: Point; pixels: Pixels };
/** The last frame of an area. `outdated` is around all that has been drawn since. */
type Shot = { frame: WeakRef<Pixels>; outdated?: Rect; patch?: Patch; trustedUntilMs: number };

/** Some drivers draw without a damage event. All is read this often, and always once that has been seen to happen. */
const trustMs = 250;

/** It reads again only what damage events say was drawn. */
export class Camera {
  /** Shown in place of what the screen has there. */
  patch?: Patch;
  readonly #x: Connection;
  readonly #damaged: Damage;
  readonly #recent = new LRUCache<string, Shot>({ max: 8 });
  #trustsDamage = true;
  #segment?: Segment;
  #canShare = true;
  /** The one segment serves one capture at a time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(x: Connection, damaged: Damage) {
    [this.#x, this.#damaged] = [x, damaged];
  }

  async close(): Promise<void> {
    const segment = this.#segment;
    this.#segment = undefined;
    if (segment) await this.#x.call<void>((done) => segment.detach(done));
  }

  async screen(): Promise<Rect> {
    const { width, height } = await this.#x.ask('GetGeometry', this.#x.root);
    return { x: 0, y: 0, width, height };
  }

  capture(area: Rect): Promise<Pixels> {
    const whole = {
      x: Math.round(area.x),
      y: Math.round(area.y),
      width: Math.round(area.width),
      height: Math.round(area.height),
    };
    const captured = this.#turn.then(() => this.#capture(whole));
    this.#turn = captured.catch(() => {});
    return captured;
  }

  async #capture(area: Rect): Promise<Pixels> {
    const [screen, drawn] = await Promise.all([this.screen(), this.#damaged.take()]);
    for (const shot of this.#recent.values()) shot.outdated = joined(shot.outdated, drawn);
    const key = JSON.stringify([area, screen]);
    const shot = this.#recent.get(key);
    const last = shot?.frame.deref();
    const isTrusted =
      last &&
      shot &&
      this.#trustsDamage &&
      shot.patch === this.patch &&
      performance.now() < shot.trustedUntilMs;
    const { patch } = this;
    const due = isTrusted ? shot.outdated && intersection(shot.outdated, area) : area;
    const frame =
      last && !due ? last : revised(last, area, due ?? area, await this.#look(due ?? area, screen));
    const wasQuiet =
      shot && !shot.outdated && !this.#damaged.latest && shot.patch === patch && patch === this.patch;
    if (last && frame !== last && wasQuiet) this.#trustsDamage = false;
    const trustedUntilMs = isTrusted ? shot.trustedUntilMs : performance.now() + trustMs;
    this.#recent.set(key, { frame: new WeakRef(frame), patch, trustedUntilMs });
    return frame;
  }

  /** The pixels last only until the next look. */
  async #look(area: Rect, screen: Rect): Promise<Pixels> {
    const visible = intersection(area, screen);
    // A patch that is lifted while we read still covers this frame.
    const earlierPatch = this.patch;
    const native = visible && (await this.#read(visible, screen));
    const isWhole = native && visible && areaOf(visible) === areaOf(area) && native.byteOffset % 4 === 0;
    const { width, height } = area;
    // Converted where it lies, so that a frame which turns out to be the last one again costs no memory.
    const pixels = isWhole
      ? { width, height, data: native.subarray(0, width * height * 4) }
      : blackPixels(area);
    if (visible && native) paintNative(pixels, relativeTo(visible, area), native);
    const patch = this.patch ?? earlierPatch;
    if (patch) paste(pixels, patch.pixels, relativeTo(patch.at, area));
    return pixels;
  }

  async #read({ x, y, width, height }: Rect, screen: Rect): Promise<Uint8Array> {
    const { root } = this.#x;
    const segment = await this.#segmentOf(areaOf(screen) * 4);
    if (!segment) return (await this.#x.ask('GetImage', zPixmap, root, x, y, width, height, allPlanes)).data;
    await this.#x.call((done) => segment.getImage(root, x, y, width, height, allPlanes, zPixmap, 0, done));
    return segment.buffer;
  }

  /** Nothing for a server on another machine, or where there is no shared memory to be had. */
  async #segmentOf(size: number): Promise<Segment | undefined> {
    if (this.#canShare && (this.#segment?.size ?? 0) < size) {
      this.#segment?.detach();
      this.#segment = await this.#x
        .extension('shm')
        .then((shm) => this.#x.call<Segment>((done) => shm.createSegment(size, done)))
        .catch(unlessLost);
      this.#canShare = this.#segment !== undefined;
    }
    return this.#segment;
  }
}
