import type { Button as NutButton } from '@nut-tree-fork/nut-js';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { distance, intersection, type Point, project, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Button } from '../../artifacts-schema/input.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop, Input } from '../desktop.ts';
import { until } from '../native/until.ts';
import { collage, crop, fromBlueFirst, type Pixels } from '../perception/pixels.ts';
import { Refused } from '../presence/hands.ts';

/** What nut-js does not say of a window. */
export type WindowFacts = Pick<WindowInfo, 'id' | 'kind' | 'application' | 'pid' | 'focused'>;

export type SurfaceSetup = {
  /** Topmost first. */
  listFacts: () => Promise<WindowFacts[]>;
  /** nut-js scrolls in the system's own units. */
  unitsPerNotch: number;
};

export type Surface = Pick<Desktop, 'monitors' | 'windows' | 'focusedWindow' | 'capture'> & {
  input: Pick<Input, 'move' | 'button' | 'wheel' | 'activate'>;
  pointer: () => Promise<Point>;
};

const arrivalMs = 1000;

const loadNut = () =>
  import('@nut-tree-fork/nut-js').catch((cause: unknown) => {
    throw new UsageError('Reprise needs @nut-tree-fork/nut-js on macOS. Run `reprise setup` again.', {
      cause,
    });
  });

/** The pointer, the pictures and the windows of the main display, which is the only one that nut-js captures. */
export async function openNutSurface({ listFacts, unitsPerNotch }: SurfaceSetup): Promise<Surface> {
  const nut = await loadNut();
  const mouse = nut.providerRegistry.getMouse();
  const screen = nut.providerRegistry.getScreen();
  const windowProvider = nut.providerRegistry.getWindow();
  const buttons: Partial<Record<Button, NutButton>> = {
    left: nut.Button.LEFT,
    middle: nut.Button.MIDDLE,
    right: nut.Button.RIGHT,
  };
  mouse.setMouseDelay(0);

  // A Retina display has more pixels than the points in which it takes input and places windows.
  let inPoints: Rect;
  let inPixels: Rect;

  async function grab(): Promise<Pixels> {
    const { width, height, data, byteWidth } = await screen.grabScreen();
    inPoints = { x: 0, y: 0, width: await screen.screenWidth(), height: await screen.screenHeight() };
    inPixels = { x: 0, y: 0, width, height };
    // Each row may be padded.
    return crop({ width: byteWidth / 4, height, data: fromBlueFirst(data) }, inPixels);
  }
  await grab();

  async function describe(facts: WindowFacts): Promise<WindowInfo> {
    const { left, top, width, height } = await windowProvider.getWindowRegion(Number(facts.id));
    const size = project({ x: width, y: height }, inPoints, inPixels);
    const frame = { ...project({ x: left, y: top }, inPoints, inPixels), width: size.x, height: size.y };
    const title = await windowProvider.getWindowTitle(Number(facts.id));
    return { ...facts, title, bounds: frame, frame, minimized: false };
  }

  const focusedWindow = async () => (await listFacts()).find(({ focused }) => focused)?.id;

  return {
    focusedWindow,
    pointer: async () => project(await mouse.currentMousePosition(), inPoints, inPixels),
    monitors: async () => [
      { name: 'main', bounds: inPixels, scale: inPixels.width / inPoints.width, primary: true },
    ],
    async windows() {
      const windows = await Promise.all((await listFacts()).map(describe));
      return windows.filter(({ frame }) => intersection(frame, inPixels));
    },
    capture: async (area) => collage(area, [{ pixels: await grab(), at: { x: 0, y: 0 } }]),
    input: {
      async move(to) {
        const point = project(to, inPixels, inPoints);
        await mouse.setMousePosition(new nut.Point(point.x, point.y));
        // A press goes wherever the pointer is at that instant.
        const arrived = async () => distance(await mouse.currentMousePosition(), point) < 1;
        if (!(await until(arrived, AbortSignal.timeout(arrivalMs))))
          throw new Error(`The pointer did not go to (${to.x}, ${to.y}).`);
      },
      async button(button, down) {
        const code = buttons[button];
        if (code === undefined) throw new Refused(`Reprise cannot press the ${button} button on macOS.`);
        await (down ? mouse.pressButton(code) : mouse.releaseButton(code));
      },
      async wheel({ x, y }) {
        if (y) await mouse.scrollDown(y * unitsPerNotch);
        if (x) await mouse.scrollRight(x * unitsPerNotch);
      },
      async activate(window) {
        await windowProvider.focusWindow(Number(window.id));
        await until(async () => (await focusedWindow()) === window.id, AbortSignal.timeout(arrivalMs));
      },
    },
  };
}
