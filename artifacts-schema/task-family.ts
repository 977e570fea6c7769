import { z } from 'zod';
import { artifact } from './artifact.ts';
import { Pattern, Template, Values } from './template.ts';

const ScriptStep = z.union([
  /** Waits for a window with such a title to have the focus. */
  z.strictObject({ window: Pattern }),
  /** A chord as xdotool names it. */
  z.strictObject({ press: z.string().regex(/^\w+(\+\w+)*$/) }),
  z.strictObject({ type: Template }),
  /** The lowest place that shows this text in the topmost window. */
  z.strictObject({ click: Template, times: z.literal([1, 2]).default(1) }),
]);
export type ScriptStep = z.infer<typeof ScriptStep>;

/** `family.yaml`, beside a family's task files. */
export const TaskFamily = artifact('task-family', {
  /** Does any variant, given its parameters and answers. */
  script: z.array(ScriptStep).min(1),
  /** For a family that takes judgement: by variant, what a person would work out from the screen. */
  answers: z.record(z.string(), Values).default({}),
  /** Values with which the script does the task almost right. */
  nearMiss: z.record(z.string(), Template).default({}),
});
export type TaskFamily = z.infer<typeof TaskFamily>;
