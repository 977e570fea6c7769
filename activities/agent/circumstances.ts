import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Effect, Step } from '../../artifacts-schema/step.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { exampleTexts } from '../compile/extend/base-pack.ts';
import { newMessages } from '../compile/extend/telling-apart.ts';
import { withCountersFree } from '../compile/patterns.ts';
import { demonstrationOf } from '../library/demonstrated.ts';
import type { Store } from '../store/store.ts';
import type { Aims } from './aim.ts';

/**
 * What a taught window says that it never did when `failed` was demonstrated. A commit that a model plans there is
 * an answer to that, so it is sent only while that shows, in this run and in those that learn it.
 */
export async function circumstancesOf(
  store: Store,
  { pack, values, failed }: { pack: Pack; values: Values; failed: Step },
  aims: Aims,
  window: string,
): Promise<Effect[]> {
  const place = aims.scene.windows.find(({ name }) => name === window);
  const demonstration = failed.source && (await demonstrationOf(store, failed.source.trace));
  const views = (demonstration?.scenes ?? []).flatMap((scene) => scene.views);
  const distinct = new Map(views.map((view) => [view.elements, view]));
  const usual = demonstration
    ? await Promise.all([...distinct.values()].map((view) => demonstration.elements(view)))
    : [];
  const patternOf = (text: string) => withCountersFree(aims.template(text));
  return newMessages(window, place?.elements ?? [], patternOf, usual, { ...values, ...exampleTexts(pack) });
}
