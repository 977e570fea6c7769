import { UsageError } from '../../artifacts-schema/errors.ts';
import { grow, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { anyNumber, anyText, literal } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { textAt } from '../../targets/perception/read-text.ts';
import { describeElement, isContainer } from './element-target.ts';
import type { Act } from './entries.ts';
import type { Workbench } from './workbench.ts';

/** In a sentence with one number or code, that is the value and the words are fixed. Any other text is a value whole. */
export function splitReading(text: string): { after?: string; value: string; before?: string } {
  // Words with a capital after a number are more likely an address than what is counted.
  const [, count, counted] = /^(\d(?:[\d.,]*\d)?)((?: \p{Ll}+)+\.?)$/u.exec(text) ?? [];
  if (count !== undefined) return { value: count, before: counted };
  const [, after, value, before] = /^(\D*\p{L}\D*?[\s#])(\S*\d(?:\S*[\p{L}\p{N}])?)(\D*)$/u.exec(text) ?? [];
  return value === undefined ? { value: text } : { after, value, before: before || undefined };
}

/** With room for a longer one. The words before it are left to find it by, less the last few letters' width. */
function placeOfValue(line: Rect, text: string, after = ''): Rect {
  const words = Math.floor((0.8 * line.width * after.length) / text.length);
  return grow({ ...line, x: line.x + words, width: line.width - words + 4 * line.height }, 2);
}

export async function reading(
  { demonstration, parameters, targets }: Pick<Workbench, 'demonstration' | 'parameters' | 'targets'>,
  { spot, name }: Pick<Extract<Act, { kind: 'read' }>, 'spot' | 'name'>,
  view: View,
): Promise<{ action: Action; target: Target }> {
  const element = spot.element && !isContainer(spot.element) ? spot.element : undefined;
  const point = relativeTo(spot.at, spot.window.bounds);
  const frame = element ? undefined : await demonstration.frame(view);
  const seen = frame && (await textAt(frame, point));
  const text = (seen?.text ?? (element?.value || element?.name) ?? '').trim();
  const { value, ...around } = element?.states.includes('editable')
    ? { value: text, after: undefined, before: undefined }
    : splitReading(text);
  const action = { kind: 'read', into: name, ...around } as const;
  if (element && text !== '') {
    const nameless = { ...element, name: element.name === text ? '' : element.name };
    const tree = (await demonstration.elements(view)).map((other) =>
      other.handle === element.handle ? nameless : other,
    );
    const { evidence, unique } = describeElement(nameless, tree, parameters);
    parameters.read(name, value);
    if (around.after === undefined && around.before !== undefined && element.name === text)
      return {
        action,
        target: { element: { role: element.role, name: anyNumber + literal(around.before) } },
      };
    if (around.after !== undefined && element.name === text)
      return { action, target: { element: { role: element.role, name: literal(around.after) + anyText } } };
    if (unique) return { action, target: { element: evidence } };
  }
  if (seen) targets.addVolatile(spot.window, placeOfValue(seen.area, text, around.after));
  const picture = seen && (await targets.picture(view, { x: seen.area.x + 4, y: point.y }));
  parameters.read(name, value);
  if (picture) return { action, target: { picture } };
  const cause = text === '' ? 'there was no text under the pointer' : 'nothing tells its text from the rest';
  throw new UsageError(
    `"${name}" cannot be read: ${cause}. Record again, and point at the value when you press the read key.`,
  );
}
