import { z } from 'zod';
import { artifact } from './artifact.ts';
import type { Rule } from './guidance.ts';

const mostFiles = 64;

/** The text of each file of a harness, by name. `index.ts` exports `decide`, and may import the others as `./name.ts`. */
export const Harness = artifact('harness', {
  files: z
    .record(z.string().regex(/^\w[\w.-]{0,99}$/), z.string().max(400_000))
    .refine((files) => Object.hasOwn(files, 'index.ts'), 'expected an index.ts')
    .refine((files) => Object.keys(files).length <= mostFiles, `expected up to ${mostFiles} files`),
});
export type Harness = z.infer<typeof Harness>;

// The JSON that a harness exchanges with its host. None of it holds a secret.

export type StepOutline = { id: string; summary: string; commits: boolean };

/** `at` is its centre, as the model is to give points. */
export type Control = { role: string; name: string; value?: string; states: string[]; at: [number, number] };

/** One time that a model was asked, and what came of it. */
export type Turn = {
  screen: string;
  /** `passing`: the call failed in a way that asking again may cure. */
  ending: 'worked' | 'setback' | 'gave up' | 'failed' | 'passing';
  said: string;
  did: string[];
  setback?: string;
};

export type Situation = {
  task: {
    instruction: string;
    values: Record<string, string>;
    actionKinds: string[];
    guidanceSummary?: string;
    /** The most actions that one plan may have. */
    horizon: number;
    /** Whether the model does the whole task, on a desktop where no commit waits for a person. */
    solo: boolean;
  };
  need:
    | { kind: 'recovery'; step?: StepOutline; reason: string }
    | { kind: 'goal'; goal: string; done: string; commits: boolean; shownOnce: StepOutline[] };
  /** The pack's steps, in order. */
  done: StepOutline[];
  ahead: StepOutline[];
  /** Every commit that has been sent, planned ones included. */
  committed: string[];
  rules: Rule[];
  detours: { when: string; advice: string }[];
  /** Those since the pack last took a step, oldest first. */
  turns: Turn[];
  /** Topmost first. */
  windows: { title: string; kind: string; taught: boolean; focused: boolean; controls: Control[] }[];
  screen: string;
  hasStrongModel: boolean;
  /** Whether the model acts through its provider's computer-use tool. It then ends with DONE, RESUME or GIVE UP. */
  computerUse: boolean;
};

export type Decision =
  { stop: string } | { model: 'fast' | 'strong'; system: string; stable: string; context: string };
