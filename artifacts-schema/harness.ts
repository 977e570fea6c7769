import type { Rule } from './guidance.ts';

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
};

export type Decision =
  { stop: string } | { model: 'fast' | 'strong'; system: string; stable: string; context: string };
