import { z } from 'zod';
import { Hash } from './artifact.ts';
import { Point, Rect } from './geometry.ts';
import { WindowKind } from './screen.ts';
import { parametersIn } from './template.ts';
import { Pattern, Template } from './template-schemas.ts';

/** Names a window, state or transition within one pack. */
export const Id = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u, 'expected up to 64 letters, digits, _ or -');

export const WindowEvidence = z.strictObject({
  application: z.string(),
  kind: WindowKind,
  /** The titles that it may have when a run first meets it. From then on the run stays with that window. */
  titles: z.array(Pattern).min(1),
  /** Whether a run needs it at the `start`, a `step` opens it, or it is `ambient`: open or not, it is left alone. */
  origin: z.enum(['start', 'step', 'ambient']),
});
export type WindowEvidence = z.infer<typeof WindowEvidence>;

export const ElementEvidence = z.strictObject({
  role: z.string(),
  name: Pattern.optional(),
  /** The label that is tied to it, or failing that stands beside or above it. */
  label: Pattern.optional(),
  /** The text of another cell or label on its line. */
  row: Pattern.optional(),
  /** The name of a container that it is in. */
  within: Pattern.optional(),
  /** Its ancestors' roles, nearest first. They only tell apart controls that match in all else. */
  ancestry: z.array(z.string()).optional(),
});
export type ElementEvidence = z.infer<typeof ElementEvidence>;

export const Picture = z.strictObject({
  /** A PNG whose transparent pixels are not compared. */
  image: Hash,
  /** Where to act, from the picture's corner. */
  point: Point,
});
export type Picture = z.infer<typeof Picture>;

/** What is known about a control. It is never a position on the screen. */
export const Target = z.strictObject({
  element: ElementEvidence.optional(),
  /** Where to act, from the corner of the element or text, when the place matters, as on a canvas. Otherwise its centre. */
  offset: Point.optional(),
  /** The element's size when `offset` was measured. */
  size: Rect.pick({ width: true, height: true }).optional(),
  /** Words on the screen, for an application with no accessibility. */
  text: Template.optional(),
  /** How tall the text's capitals were when `offset` was measured. */
  textHeight: z.number().positive().optional(),
  /** The words to act on, on the line of `text`, such as a button that every row has. */
  caption: z.string().optional(),
  /** Roughly where the list that holds `text` is, in fractions of the window. It only says what to scroll. */
  list: Point.optional(),
  /** It is the blank area that fills most of its window, as an empty document does. */
  sheet: z.literal(true).optional(),
  picture: Picture.optional(),
});
export type Target = z.infer<typeof Target>;

/** Over these the wheel only scrolls. Over a tab or a drop-down it would choose. */
const rowRoles = /^(table cell|list item|tree item|icon|link|label|static|push button|check box)$/;

/** Whether a parameter names one of several rows, so that a run may have to scroll to it. */
export function namesARow({ element, list }: Target): boolean {
  if (!element) return list !== undefined;
  return (
    rowRoles.test(element.role) &&
    [element.name, element.row].some((words) => parametersIn(words ?? '').length > 0)
  );
}
