import { inLayout, writeDate } from '../../artifacts-schema/dates.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { namesIn, parameterOf, reference } from '../../artifacts-schema/template.ts';
import { viewOf } from './demonstration.ts';
import type { Moment } from './effects.ts';
import { describeElement } from './element-target.ts';
import { firstEventOf } from './gestures.ts';
import type { Doing, Workbench } from './workbench.ts';

/**
 * That a date field of three spin buttons holds the date typed into it. Each part is known by its own name, so a
 * field that has them in another order fails too. Nothing if the text is no date, or went to no such field.
 */
export async function partsHoldingDate(
  { demonstration, parameters }: Workbench,
  { act, window, after }: Moment,
  { action }: Doing,
): Promise<Effect[]> {
  if (action.kind !== 'type' || action.readBack !== 'pixels') return [];
  const [name = ''] = namesIn(action.text);
  const date = parameterOf(name);
  const { type, example = '' } = parameters.all[date] ?? {};
  if (type !== 'date' || action.text !== reference(name)) return [];
  // A part reports its number, with no zero before it.
  const letters = (name.slice(date.length + 1) || 'yyyyMd').match(/y+|M+|d+/g) ?? [];
  const layouts = letters.map((part) => (part.startsWith('y') ? part : part.slice(0, 1)));
  const focus = await demonstration.focusBefore(firstEventOf(act), act.window);
  const start = focus ?? demonstration.focuses.find(({ id }) => id > firstEventOf(act))?.element;
  const tree = await demonstration.elements(viewOf(after, act.window));
  const spinners = tree.filter(({ role }) => role === 'spin button');
  const parts = spinners
    .map((_, first) => spinners.slice(first, first + layouts.length))
    .filter((group) => group.some(({ handle }) => handle === start?.handle))
    .find((group) => layouts.every((layout, at) => group[at]?.value === writeDate(example, layout)));
  const described = (parts ?? []).map((part) => describeElement(part, tree, parameters));
  if (!described.every(({ unique }) => unique)) return [];
  return described.map(({ evidence: element }, at) => {
    return { kind: 'element', window, element, value: reference(inLayout(date, layouts[at] ?? '')) };
  });
}
