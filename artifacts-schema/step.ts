import { z } from 'zod';
import { Hash } from './artifact.ts';
import { Point, Rect } from './geometry.ts';
import { Button, Key, Modifier } from './input.ts';
import { ElementState } from './screen.ts';
import { ElementEvidence, Id, Picture, Target } from './target.ts';
import { ParameterName, Pattern, Template } from './template-schemas.ts';

const modifiers = z.array(Modifier).optional();
const durationMs = z.int().positive().max(600_000);

export const Action = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('click'), button: Button, count: z.int().min(1).max(3), modifiers }),
  z.strictObject({ kind: z.literal('hover') }),
  z.strictObject({ kind: z.literal('hold'), button: Button, durationMs, modifiers }),
  z.strictObject({
    kind: z.literal('drag'),
    button: Button,
    /** The points passed, measured from the press. The last is the release, unless `onto` names a control. */
    path: z.array(Point).min(1),
    onto: z.strictObject({ window: Id, target: Target }).optional(),
    modifiers,
  }),
  z.strictObject({ kind: z.literal('scroll'), notches: Point, modifiers }),
  z.strictObject({ kind: z.literal('key'), key: Key, modifiers, times: z.int().min(1).max(1000).optional() }),
  z.strictObject({
    kind: z.literal('type'),
    text: Template,
    /** `fill` leaves the field holding only the text, `start` needs it empty, and `insert` types at the caret. */
    mode: z.enum(['fill', 'start', 'insert']),
    /** Whether a value may hold line breaks and tabs. Anywhere else they would submit a form or leave the field. */
    multiline: z.boolean(),
    /** `reformatted` compares letters and digits only, `masked` the length, and `pixels` that something was drawn. */
    readBack: z.enum(['exact', 'reformatted', 'masked', 'pixels']),
    /** The field's box, measured from the target's point, where there is no accessibility to give it. */
    box: Rect.optional(),
  }),
  /** Sets a check box. With no accessibility, the target's picture shows it clear and `ticked` shows it set. */
  z.strictObject({ kind: z.literal('tick'), on: Template, ticked: Picture.optional() }),
  /** Binds the target's text, less the fixed words that it comes `after` and `before`, to a name. It sends no input. */
  z.strictObject({
    kind: z.literal('read'),
    into: ParameterName,
    after: z.string().optional(),
    before: z.string().optional(),
    /** The value that showed before the step which `renews` it is taken after all, if no other comes. */
    mayRepeat: z.boolean().optional(),
    /** What shows while there is no answer yet. It too is taken only if no other value comes. */
    idle: z.string().optional(),
  }),
]);
export type Action = z.infer<typeof Action>;

export const ActionKind = z.enum(['click', 'hover', 'hold', 'drag', 'scroll', 'key', 'type', 'tick', 'read']);

/** Something that the screen shows. */
export const Effect = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('opened'), window: Id }),
  z.strictObject({ kind: z.literal('closed'), window: Id }),
  z.strictObject({ kind: z.literal('title'), window: Id, title: Pattern }),
  z.strictObject({
    kind: z.literal('element'),
    window: Id,
    element: ElementEvidence,
    value: Pattern.optional(),
    /** The first number in its name is not 0, as it is in a message that nothing was done. */
    counts: z.boolean().optional(),
    states: z.partialRecord(ElementState, z.boolean()).optional(),
  }),
  z.strictObject({
    kind: z.literal('picture'),
    window: Id,
    picture: Picture,
    /** How the check box that the step clicks looked before. Only its mark then has to match. */
    insteadOf: Picture.optional(),
  }),
  /** All that the window says, as one line: its labels and buttons, or with no accessibility what OCR reads. */
  z.strictObject({ kind: z.literal('words'), window: Id, words: Pattern }),
  /** A list entry is highlighted, where there is no accessibility to say that it is selected. */
  z.strictObject({ kind: z.literal('chosen'), window: Id, text: Template }),
  /** A field that has no accessibility does not show something other than `text`, or is empty if that is. `box` is as for typing. */
  z.strictObject({ kind: z.literal('holds'), window: Id, picture: Picture, box: Rect, text: Template }),
  /** The window drew something new, other than the control acted on. */
  z.strictObject({
    kind: z.literal('redrawn'),
    window: Id,
    /** Where, from the corner of a window of that `size`. */
    area: Rect.optional(),
    /** It is enough that the window has closed, or that its application has opened another. */
    orWindows: z.boolean().optional(),
    /** It is enough that its title has changed, which is all that an editor may show of a save. */
    orTitle: z.boolean().optional(),
    /** Clocks and counters. */
    ignore: z.array(Rect).optional(),
    size: Rect.pick({ width: true, height: true }).optional(),
  }),
]);
export type Effect = z.infer<typeof Effect>;

/** Whenever `window` shows all of this, the run goes to the state `to`. */
export const Sign = z.strictObject({ window: Id, shows: z.array(Effect), to: Id });
export type Sign = z.infer<typeof Sign>;

/** If `step` would halt for a `reason` like this one, the run goes to the state `to`, and then tries it again. */
export const Remedy = z.strictObject({ step: Id, reason: Pattern, to: Id });
export type Remedy = z.infer<typeof Remedy>;

export const Step = z.strictObject({
  kind: z.literal('step'),
  id: Id,
  from: Id,
  to: Id,
  /** Shown in Temporal's Web UI, so it holds no typed text. */
  summary: z.string(),
  /** It can be taken only while `more` of a list's items follow, which moves on to the next, or only at the `last`. */
  when: z.strictObject({ list: ParameterName, item: z.enum(['more', 'last']) }).optional(),
  /** It does nothing if this parameter is blank. */
  onlyWith: ParameterName.optional(),
  window: Id,
  /** For keys and text, the control that must have the focus. */
  target: Target.optional(),
  /** What else must show before it acts, such as the values that a commit is about to save. */
  needs: z.array(Effect).optional(),
  action: Action,
  /** All must show, and for a commit one at least must be new. */
  effects: z.array(Effect),
  /** Values that it replaces, by the name that they are read `into`. A read does not take what showed before it. */
  renews: z.array(z.strictObject({ into: ParameterName, window: Id, target: Target })).optional(),
  /** What else it may lead to. They are looked for from its input until the next step's. */
  otherwise: z.array(Sign).optional(),
  /** One of its effects at least must be new, as for a commit, because a look-up rests on them. */
  proves: z.boolean().optional(),
  /** Whether it may change something that outlasts the screen. A commit is never sent twice. */
  commits: z.boolean(),
  /** Why doing the same again could be wrong. Such a step is an example for a goal, and is never replayed. */
  judgement: z.string().optional(),
  /** How long to wait for the guard, and then for the effects. By default, 10 and 30 seconds. */
  timeoutMs: durationMs.optional(),
  /** Where it comes from: its events in the trace, and its window before and after. */
  source: z
    .strictObject({ trace: Hash, events: z.array(z.int()), before: Hash.optional(), after: Hash.optional() })
    .optional(),
});
export type Step = z.infer<typeof Step>;
