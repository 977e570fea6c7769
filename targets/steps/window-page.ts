import { centreOf, contains, offsetBy } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { type Page, pageOf } from '../perception/page.ts';
import type { Watch } from './session.ts';

/** A window's own text. A tooltip often repeats the name under the pointer, and would pass for its twin. */
export async function pageOfWindow({ desktop }: Watch, window: WindowInfo): Promise<Page> {
  const [frame, stack] = await Promise.all([desktop.capture(window.bounds), desktop.windows()]);
  const page = pageOf(frame);
  const tooltips = stack.filter(({ kind, id }) => kind === 'tooltip' && id !== window.id);
  const texts = page.texts.filter(
    ({ area }) => !tooltips.some((tip) => contains(tip.frame, offsetBy(centreOf(area), window.bounds))),
  );
  return texts.length === page.texts.length ? page : { ...page, texts };
}
