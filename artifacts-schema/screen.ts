import { z } from 'zod';
import { Rect } from './geometry.ts';

export const Platform = z.enum(['x11', 'windows', 'macos']);
export type Platform = z.infer<typeof Platform>;

export const Monitor = z.strictObject({
  name: z.string(),
  bounds: Rect,
  scale: z.number(),
  primary: z.boolean(),
});
export type Monitor = z.infer<typeof Monitor>;

/** A `popup` is a menu, drop-down or completion list; the `shell` is a panel, dock or the desktop's background. */
export const WindowKind = z.enum(['main', 'dialog', 'popup', 'tooltip', 'shell']);
export type WindowKind = z.infer<typeof WindowKind>;

export const WindowInfo = z.strictObject({
  id: z.string(),
  kind: WindowKind,
  /** The same, in lower case, for every window of an application, its dialogs and popups included. */
  application: z.string(),
  title: z.string(),
  pid: z.number().optional(),
  /** The window that a dialog or popup belongs to. */
  owner: z.string().optional(),
  /** What the application draws. */
  bounds: Rect,
  /** The same with the title bar and borders. */
  frame: Rect,
  focused: z.boolean(),
  minimized: z.boolean(),
});
export type WindowInfo = z.infer<typeof WindowInfo>;

/** No window system gives a window this id. A model that has the whole desktop acts on the screen itself under it. */
export const wholeScreenId = '0';
export const isWholeScreen = ({ id }: WindowInfo): boolean => id === wholeScreenId;

export const ElementState = z.enum([
  'enabled',
  'focused',
  'editable',
  'multiline',
  'checked',
  'selected',
  'expanded',
  'default',
]);
export type ElementState = z.infer<typeof ElementState>;

export const Ancestor = z.strictObject({ role: z.string(), name: z.string() });

/** A control as accessibility describes it. Every backend uses AT-SPI's role names, such as `push button`. */
export const Element = z.strictObject({
  /** Identifies the control for as long as it exists. */
  handle: z.string(),
  role: z.string(),
  name: z.string(),
  /** The text of the label that the application has tied to it, if any. */
  label: z.string().optional(),
  /** The text that it holds, where it holds any. */
  value: z.string().optional(),
  /** UTF-16 offsets into `value`; equal for a bare caret. Given for the focused control. */
  selection: z.strictObject({ start: z.number(), end: z.number() }).optional(),
  states: z.array(ElementState),
  bounds: Rect,
  /** Nearest first, up to but not including the window. */
  ancestry: z.array(Ancestor),
});
export type Element = z.infer<typeof Element>;

export const LaunchCommand = z.strictObject({
  /** The program and its arguments. No shell reads them. */
  command: z.array(z.string()).min(1),
  directory: z.string().optional(),
});
export type LaunchCommand = z.infer<typeof LaunchCommand>;
