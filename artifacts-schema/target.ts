import { z } from 'zod';
import { Hash } from './artifact.ts';
import { Point } from './geometry.ts';
import { WindowKind } from './screen.ts';
import { Pattern, Template } from './template.ts';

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
  /** Words on the screen, for an application with no accessibility. */
  text: Template.optional(),
  picture: Picture.optional(),
});
export type Target = z.infer<typeof Target>;
