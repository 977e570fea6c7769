import { writeDate } from '../../artifacts-schema/dates.ts';
import { offsetBy } from '../../artifacts-schema/geometry.ts';
import { namesUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { Effect, Step } from '../../artifacts-schema/step.ts';
import { fill, matches, namesIn } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { matching } from '../../targets/perception/element-evidence.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { isHighlighted } from '../../targets/perception/lists.ts';
import { decodePng, type Pixels } from '../../targets/perception/pixels.ts';
import { showsText } from '../../targets/perception/shows-text.ts';
import type { Workbench } from './workbench.ts';

type Earlier = Pick<Step, 'action' | 'target' | 'window' | 'effects' | 'onlyWith' | 'commits'>;

/** What typing left in the parts of a date field. */
export const partsLeftBy = ({ action, effects }: Pick<Earlier, 'action' | 'effects'>): Effect[] =>
  effects.filter(
    (effect) => action.kind === 'type' && effect.kind === 'element' && effect.value !== undefined,
  );

/** What a step left on the screen for a commit to take: a field's text, or a selected row. */
export function leftBy({ action, target, window, effects, onlyWith }: Earlier): Effect[] {
  if (onlyWith !== undefined) return [];
  if (action.kind !== 'type')
    return effects.filter(
      (effect) => effect.kind === 'chosen' || (effect.kind === 'element' && effect.states?.selected),
    );
  const { mode, readBack, box, text } = action;
  if (mode === 'fill' && readBack === 'pixels' && box && target?.picture)
    return [{ kind: 'holds', window, picture: target.picture, box, text }];
  const isWhole = action.mode === 'fill' && action.readBack === 'exact' && !action.multiline;
  return isWhole && target?.element && !target.picture && target.element.role !== 'table cell'
    ? [{ kind: 'element', window, element: target.element, value: action.text }]
    : partsLeftBy({ action, effects });
}

async function shows(
  { demonstration, parameters }: Workbench,
  effect: Effect,
  tree: Element[],
  frame?: Pixels,
): Promise<boolean> {
  const dates = namesUsedBy(effect).flatMap((name) => {
    const [date = '', layout] = name.split(':');
    return layout === undefined ? [] : [[name, writeDate(parameters.values[date] ?? '', layout)] as const];
  });
  const values = { ...Object.fromEntries(dates), ...parameters.values };
  const isKnown = (template: string) => namesIn(template).every((name) => Object.hasOwn(values, name));
  if (effect.kind === 'chosen' && frame) {
    const { matches: places } = await findText(frame, fill(effect.text, values));
    return places.some((place) => isHighlighted(frame, place));
  }
  if (effect.kind === 'holds' && frame && isKnown(effect.text)) {
    const { image, point } = effect.picture;
    const [place, ...others] = await findPicture(
      frame,
      await decodePng(await demonstration.store.get(image)),
    );
    if (!place || others.length > 0) return false;
    return (
      (await showsText(frame, offsetBy(effect.box, offsetBy(point, place)), fill(effect.text, values))) ===
      'yes'
    );
  }
  if (effect.kind !== 'element') return false;
  const [control, ...others] = matching(effect.element, values, tree, tree);
  if (!control || others.length > 0) return false;
  if (effect.value === undefined) return control.states.includes('selected');
  // A field may reformat some numbers on leaving them, and not the demonstrated one.
  const isText = /\p{L}/u.test(control.value ?? '') || /^\d+$/.test(control.value ?? '');
  return isText && isKnown(effect.value) && matches(effect.value, values, control.value ?? '');
}

/** What the steps since the last commit entered, as far as the demonstration still showed it just before this one. */
export async function stillHolding(workbench: Workbench, earlier: Earlier[], view: View): Promise<Effect[]> {
  const window = workbench.windows.nameOf(view);
  const since = earlier.slice(earlier.findLastIndex(({ commits }) => commits) + 1);
  const [tree, frame] = await Promise.all([
    workbench.demonstration.elements(view),
    workbench.demonstration.frame(view),
  ]);
  const held: Effect[] = [];
  for (const effect of since.filter((step) => step.window === window).flatMap(leftBy)) {
    // The first item of a list would stand for every item, in a step that the loop does not repeat.
    const ofAnItem = /\$\{[^}]+\.\d+\./.test(JSON.stringify(effect));
    if (!ofAnItem && (await shows(workbench, effect, tree, frame))) held.push(effect);
  }
  return held;
}

/** With no accessibility, a field that a commit emptied says more than that something was redrawn. */
export async function emptiedBySight(
  workbench: Workbench,
  held: Effect[],
  view: View | undefined,
): Promise<Effect[]> {
  const frame = await workbench.demonstration.frame(view);
  for (const effect of held) {
    const emptied = effect.kind === 'holds' && { ...effect, text: '' };
    if (emptied && (await shows(workbench, emptied, [], frame))) return [emptied];
  }
  return [];
}
