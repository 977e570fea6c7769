import type { Rect } from '../../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../../artifacts-schema/screen.ts';
import { toBusItself } from '../bus.ts';
import { applicationPath, filterAsync, Node, type Look } from './node.ts';

const scales = [1, 2, 3, 1.25, 1.5, 1.75, 2.25, 2.5];
/** Fractional scales lie close together, so one of them must fit all but exactly. */
const roundingError = 12;
/** Toolkits disagree about borders, title bars and shadows. */
const allowance = { popup: 40, other: 200 };
const mostRemembered = 500;

const misfit = (a: Rect, scale: number, b: Rect) =>
  (['x', 'y', 'width', 'height'] as const).reduce(
    (sum, side) => sum + Math.abs(a[side] * scale - b[side]),
    0,
  );

/** The showing top-level nodes of a window's process. */
export async function topLevelsOf(look: Look, { pid }: WindowInfo): Promise<Node[]> {
  const applications = await new Node(look, ['org.a11y.atspi.Registry', applicationPath]).children();
  const own = await filterAsync(
    applications,
    async ({ application }) =>
      (await look.ask(toBusItself('GetConnectionUnixProcessID', application))) === pid,
  );
  const topLevels = await Promise.all(own.map((application) => application.children()));
  return filterAsync(topLevels.flat(), (node) => node.is('showing'));
}

async function fitsOf(node: Node, window: WindowInfo) {
  const [bounds, name, isActive] = await Promise.all([node.bounds(), node.name(), node.is('active')]);
  if (!bounds) return [];
  const fits = scales.map((scale) => ({
    node: new Node(node.look, [node.application, node.path], scale),
    misfit: Math.min(misfit(bounds, scale, window.bounds), misfit(bounds, scale, window.frame)),
    doubts: Number(name !== window.title.trim()) * 2 + Number(isActive !== window.focused),
  }));
  return fits.filter((fit) => Number.isInteger(fit.node.scale) || fit.misfit <= roundingError);
}

/** Finds the node that is a window. Nothing links the two, so it goes by place, then by title and focus. */
export class Roots {
  readonly #known = new Map<string, string>();

  async of(look: Look, window: WindowInfo): Promise<Node | undefined> {
    const key = `${window.pid} ${window.id}`;
    const handle = this.#known.get(key);
    const known = handle ? Node.ofHandle(look, handle) : undefined;
    if (await known?.is('showing')) return known;

    const fits = await Promise.all((await topLevelsOf(look, window)).map((node) => fitsOf(node, window)));
    const near = fits
      .flat()
      .filter((fit) => fit.misfit <= allowance[window.kind === 'popup' ? 'popup' : 'other']);
    const [best, second] = near.toSorted((a, b) => a.misfit - b.misfit || a.doubts - b.doubts);
    if (!best || (second?.misfit === best.misfit && second.doubts === best.doubts)) return undefined;
    if (this.#known.size > mostRemembered) this.#known.clear();
    // A toolkit learns of a window's place and focus later than we do, so only a sure match is kept.
    if (!second && best.doubts < 2) this.#known.set(key, best.node.handle);
    return best.node;
  }
}
