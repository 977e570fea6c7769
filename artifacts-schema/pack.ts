import { z } from 'zod';
import { Parameter } from './parameter.ts';
import { artifact, Hash } from './artifact.ts';
import { Guidance } from './guidance.ts';
import { Goal, Interpretation } from './interpretation.ts';
import { PackName } from './pack-name.ts';
import { faultsOf } from './pack-soundness.ts';
import { LaunchCommand, Platform } from './screen.ts';
import { ActionKind, Remedy, Sign, Step } from './step.ts';
import { Id, WindowEvidence } from './target.ts';
import { ParameterName } from './template-schemas.ts';
import { Verifier } from './verifier.ts';

export const State = z.strictObject({
  description: z.string().optional(),
  /** `return` ends a routine, and the run goes on where it was. */
  terminal: z.enum(['success', 'failure', 'return']).optional(),
});

/** Something that the compiler will not guess. A pack cannot be confirmed while it has one. */
export const Question = z.strictObject({ id: Id, text: z.string(), choices: z.array(z.string()) });
export type Question = z.infer<typeof Question>;

const PackDocument = artifact('pack', {
  name: PackName,
  instruction: z.string().optional(),
  platform: Platform,
  traces: z.array(Hash),
  parameters: z.record(ParameterName, Parameter),
  /** No other kind of action can run. */
  actionKinds: z.array(ActionKind),
  windows: z.record(Id, WindowEvidence),
  routines: z.strictObject({
    /** How to start each application that was already open when the demonstration began. */
    launch: z.record(z.string(), LaunchCommand),
    /** What to do about things that can appear at any point. */
    interruptions: z.array(Sign).optional(),
    /** The same, for what may also stand between the launch and the start. */
    logIn: z.array(Sign).optional(),
    /** How to give up what an earlier row of a batch left half done. */
    abandon: z.array(Sign).optional(),
    /** What to try, once, before a step halts. */
    remedies: z.array(Remedy).optional(),
    /** The first state of the steps that reopen the saved record once the task has succeeded. */
    lookUp: Id.optional(),
  }),
  start: Id,
  /** Other ways to begin. */
  atStart: z.array(Sign).optional(),
  states: z.record(Id, State),
  transitions: z.array(Step).max(5000),
  /** The transitions that are left to a model. */
  goals: z.array(Goal).optional(),
  interpretation: Interpretation.optional(),
  guidance: Guidance.optional(),
  verifiers: z.array(Verifier),
  questions: z.array(Question),
  /** What the compiler left out, assumed or showed, for the reviewer. */
  notes: z.array(z.string()),
});
export type Pack = z.infer<typeof PackDocument>;

export const Pack = PackDocument.superRefine((pack, context) => {
  for (const fault of faultsOf(pack)) context.addIssue({ code: 'custom', ...fault });
});

/** The ids of what only a model can do. */
export const judgementsIn = ({ transitions, goals = [] }: Pack): string[] =>
  [...transitions.filter(({ judgement }) => judgement !== undefined), ...goals].map(({ id }) => id);
