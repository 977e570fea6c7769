import { z } from 'zod';
import { Point } from './geometry.ts';
import { artifact, Hash } from './artifact.ts';
import { InputEvent } from './input.ts';
import { lessons } from './lessons.ts';
import { PackName } from './pack-name.ts';
import { Element, LaunchCommand, Platform, WindowInfo } from './screen.ts';
import { RecordedTask } from './task.ts';
import { ParameterName, Values } from './template-schemas.ts';
import { WatchedChange } from './watch.ts';

/** Stands in text for a secret. */
export const secretMark = '[secret]';

/** The controls that a window showed at one moment. */
export const ElementList = artifact('elements', { elements: z.array(Element) });

/** One window at one moment: a PNG of its bounds, and an `ElementList`. */
export const View = z.strictObject({
  window: WindowInfo,
  frame: Hash.optional(),
  elements: Hash.optional(),
  /** The last input before it appeared. Absent if it was open before any. */
  appearedAfter: z.int().optional(),
});
export type View = z.infer<typeof View>;

const stamp = { id: z.int(), timeMs: z.number() };

export const TraceEvent = z.discriminatedUnion('kind', [
  z.strictObject({
    ...stamp,
    kind: z.literal('input'),
    /** A move is kept only as part of a drag, or as a hover that revealed what was used next. */
    input: InputEvent,
    /** The window that it went to. */
    window: WindowInfo.optional(),
    /** What was under the pointer before the application reacted. */
    element: Element.optional(),
    /** What a paste inserted. */
    pasted: z.string().optional(),
  }),
  /** Stands for keys that were withheld. `name` is absent when a password field's value was not declared. */
  z.strictObject({
    ...stamp,
    kind: z.literal('secret'),
    name: ParameterName.optional(),
    masked: z.boolean(),
    window: WindowInfo,
  }),
  /** The windows of the task's applications, topmost first, just before the next input, or at the end. */
  z.strictObject({ ...stamp, kind: z.literal('scene'), views: z.array(View) }),
  /** The focused control, and the one that it took the focus from, once the input up to `after` was handled. */
  z.strictObject({
    ...stamp,
    kind: z.literal('focus'),
    after: z.int(),
    element: Element.optional(),
    left: Element.optional(),
    /** After typing: every field of its window, since the focus may have moved on more than once. */
    fields: z.array(Element).optional(),
  }),
  /** The person pointed at text that a run is to read. */
  z.strictObject({
    ...stamp,
    kind: z.literal('read'),
    name: ParameterName,
    at: Point,
    window: WindowInfo,
    element: Element.optional(),
  }),
  z.strictObject({
    ...stamp,
    kind: z.literal('application'),
    application: z.string(),
    launch: LaunchCommand,
  }),
]);
export type TraceEvent = z.infer<typeof TraceEvent>;

/** With no `as`, the compiler decides. */
export const Extension = z.strictObject({ as: z.enum(lessons).optional() });

export const Trace = artifact('trace', {
  name: PackName,
  recordedAt: z.iso.datetime(),
  platform: Platform,
  instruction: z.string().optional(),
  parameters: Values,
  /** Those that a run may leave blank. */
  optional: z.array(ParameterName),
  secrets: z.array(ParameterName),
  /** Present if it adds to the pack of its name. */
  extension: Extension.optional(),
  task: RecordedTask.optional(),
  events: z.array(TraceEvent),
  changes: z.array(WatchedChange),
  /** Whether the recorder ended before the person did, so that the task may be incomplete. */
  interrupted: z.boolean(),
});
export type Trace = z.infer<typeof Trace>;
