import { centreOf, grow, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { literal } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { fieldAround } from '../../targets/perception/field-box.ts';
import { findText } from '../../targets/perception/find-text.ts';
import { boundsOf } from '../../targets/perception/pixels.ts';
import { readText, textAt } from '../../targets/perception/read-text.ts';
import { type Scene, viewOf } from './demonstration.ts';
import type { Moment } from './effects.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import type { Workbench } from './workbench.ts';

/** A drop-down that has no accessibility: the option picked, the list, and the box that shows it in `view`. */
export type SeenChoice = { option: string; list: View; view: View; box: Rect };

const arrowWidth = 48;

/** A menu runs a command. A list is a drop-down's if the control that opened it then shows what was picked. */
export async function findChoice(
  { demonstration, windows, targets }: Workbench,
  act: Act,
  after: Scene | undefined,
): Promise<SeenChoice | undefined> {
  if (act.kind !== 'click' || act.spot.element || act.window.kind !== 'popup') return undefined;
  const list = windows.viewAt(firstEventOf(act), act.window);
  const opener = windows.openerOf(list);
  if (opener?.kind !== 'click' || opener.window.kind === 'popup') return undefined;
  const view = viewOf(after, opener.window);
  const [options, frame] = await Promise.all([demonstration.frame(list), demonstration.frame(view)]);
  const option = options && (await textAt(options, relativeTo(act.spot.at, act.window.bounds)))?.text;
  if (!view || !frame || !option) return undefined;
  const { x, y } = relativeTo(opener.spot.at, opener.window.bounds);
  const { matches, unsure } = await findText(frame, option);
  const box = [...matches, ...unsure]
    .map((area) => fieldAround(frame, centreOf(area)))
    .filter(
      (field) => field.width < frame.width - arrowWidth && Math.abs(centreOf(field).y - y) <= field.height,
    )
    .find((field) => x >= field.x - 8 && x <= field.x + field.width + arrowWidth);
  if (!box) return undefined;
  targets.addVolatile(opener.window, grow(box, 1));
  return { option, list, view, box };
}

/** After a click on an option, the box must not show another. */
export async function seenChoiceEffects(
  { demonstration, parameters, targets, windows }: Workbench,
  { target }: Moment,
  { option, list, view, box }: SeenChoice,
): Promise<Effect[]> {
  const text = target?.text ?? literal(option);
  const options = await demonstration.frame(list);
  if (options) parameters.offer(text, (await readText(options, boundsOf(options))).split('\n'));
  const point = { x: box.x + 4, y: Math.floor(centreOf(box).y) };
  const picture = await targets.picture(view, point);
  return picture
    ? [{ kind: 'holds', window: windows.nameOf(view), picture, box: relativeTo(box, point), text }]
    : [];
}
