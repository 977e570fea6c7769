import { LRUCache } from 'lru-cache';
import type { Segment } from 'x11';
import { areaOf, intersection, relativeTo, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Pixels } from '../perception/pixels.ts';
import { unlessLost, type Connection } from './connection.ts';

const zPixmap = 2;
const allPlanes = 0xffff_ffff;
const opaqueBlack = 0xff00_0000;

const wordsOf = (bytes: Uint8Array) =>
  bytes.byteOffset % 4 === 0
    ? new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2)
    : new Uint32Array(Uint8Array.from(bytes).buffer);

function blackPixels({ width, height }: Rect): Pixels {
  return { width, height, data: new Uint8Array(new Uint32Array(width * height).fill(opaqueBlack).buffer) };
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

export class Camera {
  /** Shown in place of what the screen has there. */
  patch?: { at: Point; pixels: Pixels };
  readonly #x: Connection;
  readonly #recent = new LRUCache<string, WeakRef<Pixels>>({ max: 8 });
  #segment?: Segment;
  #canShare = true;
  /** The one segment serves one capture at a time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(x: Connection) {
    this.#x = x;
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
    const screen = await this.screen();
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
    return isWhole ? this.#keep(pixels) : pixels;
  }

  /** An unchanged screen gives the very same frame, and what was worked out from that still holds. */
  #keep(passing: Pixels): Pixels {
    const size = `${passing.width}x${passing.height}`;
    const last = this.#recent.get(size)?.deref();
    if (last && Buffer.compare(last.data, passing.data) === 0) return last;
    const frame = { ...passing, data: new Uint8Array(passing.data) };
    this.#recent.set(size, new WeakRef(frame));
    return frame;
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
