import { z } from 'zod';
import { artifact } from './artifact.ts';
import { ParameterName, Pattern, Template, Values } from './template-schemas.ts';

const ScriptStep = z.union([
  /** Waits for a window with such a title to have the focus. */
  z.strictObject({ window: Pattern }),
  /** A chord as xdotool names it. */
  z.strictObject({ press: z.string().regex(/^\w+(\+\w+)*$/) }),
  z.strictObject({ type: Template }),
  /** The lowest place that shows this text in the topmost window. */
  z.strictObject({ click: Template, times: z.literal([1, 2]).default(1) }),
  /** Points at a text, and while recording presses the read key, as for `record --read`. */
  z.strictObject({ read: ParameterName, from: Template }),
]);
export type ScriptStep = z.infer<typeof ScriptStep>;

/** `family.yaml`, beside a family's task files. */
export const TaskFamily = artifact('task-family', {
  /** Does any variant, given its parameters and answers. */
  script: z.array(ScriptStep).min(1),
  /** For a family that takes judgement: by variant, what a person would work out from the screen. */
  answers: z.record(z.string(), Values).default({}),
  /** Values with which the script does the task almost right. */
  nearMiss: z
    .record(ParameterName, Template)
    .refine((values) => Object.keys(values).length > 0, 'it needs a value'),
});
export type TaskFamily = z.infer<typeof TaskFamily>;

/** A task is proved if it has no `fault`. A trial that was not reached has no score. */
export const TaskProof = z.strictObject({
  id: z.string(),
  scores: z.strictObject({ untouched: z.number(), nearMiss: z.number(), right: z.number() }).partial(),
  fault: z.string().optional(),
});
export type TaskProof = z.infer<typeof TaskProof>;
