import { z } from 'zod';
import { Bytes, Hash } from '../artifact.ts';
import { Point, Rect } from '../geometry.ts';
import { Interruption } from '../interruption.ts';
import { LaunchCommand } from '../screen.ts';
import { Effect, Sign, Step } from '../step.ts';
import { Id, WindowEvidence } from '../target.ts';
import { ParameterName, Texts, Values } from '../template-schemas.ts';
import type { Operations } from './operation.ts';

/** What may send the run elsewhere during one call. */
export const Signs = z.strictObject({
  /** Looked for until the step sends input. They outrank the routines. */
  forks: z.array(Sign),
  /** `mayBeOld`: it applies also to a window that was open before the run. */
  routines: z.array(Sign.extend({ mayBeOld: z.boolean() })),
  /** That of the routine which this step ends. It must have gone before the step is done. */
  leaving: Sign.optional(),
});
export type Signs = z.infer<typeof Signs>;

/** Sent with every call, so that a restarted agent needs only its journal. */
export const RunContext = z.strictObject({
  /** Names the journal. */
  run: z.string().regex(/^[\w-]{1,128}$/),
  lease: z.string(),
  windows: z.record(Id, WindowEvidence),
  values: Texts,
  /** Which of the values must stay out of messages, frames and the journal. */
  secrets: z.array(ParameterName),
  /** The PNG of each picture that the rest of the request names. */
  pictures: z.record(Hash, Bytes),
  signs: Signs.optional(),
  /** Whether a model takes over from a guard that fails. */
  hasModel: z.boolean().optional(),
});
export type RunContext = z.infer<typeof RunContext>;

/** `reason` may quote the screen and the run's values, so it belongs in the store and not in a history. */
const halted = z.strictObject({ status: z.literal('halted'), reason: z.string() });
const interrupted = z.strictObject({ status: z.literal('interrupted'), interruption: Interruption });
/** A sign showed. Whatever was asked for can be asked for again once its routine has returned. */
const diverted = z.strictObject({ status: z.literal('diverted'), to: Id });
const done = z.strictObject({ status: z.literal('done') });

export const setbacks = [halted, interrupted, diverted] as const;

export const StepVerdict = z.discriminatedUnion('status', [
  done,
  /** A guard failed, or a step that commits nothing had no effect. It committed nothing. `gone`: its application closed. */
  halted.extend({ gone: z.boolean().optional() }),
  /** A commit was sent, or may have been, and its effect did not show. */
  z.strictObject({ status: z.literal('unknown'), reason: z.string() }),
  interrupted,
  diverted,
]);
export type StepVerdict = z.infer<typeof StepVerdict>;

export const StepReport = z.strictObject({
  /** Whether input was sent for this key, or may have been, in this call or an earlier one. */
  sent: z.boolean(),
  /** How the guard found the target. Absent when it did not pass. */
  guard: z
    .strictObject({
      window: z.string(),
      by: z.enum(['accessibility', 'text', 'picture', 'focus']),
      at: Point.optional(),
      /** What it matched, from the corner of the window. */
      area: Rect.optional(),
    })
    .optional(),
  /** What a read step found. */
  read: Values.optional(),
  timing: z.strictObject({ guardMs: z.number(), actionMs: z.number(), effectMs: z.number() }),
});
export type StepReport = z.infer<typeof StepReport>;

/** PNGs of the step's window. There are none once a secret has been typed in plain view. */
const frames = z.strictObject({ before: Bytes.optional(), after: Bytes.optional() });

/** Where a run's work stands after someone or something else has had the screen. */
export const Recognition = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('same') }),
  /** A person has done every step through this one. */
  z.strictObject({ kind: z.literal('ahead'), step: Id }),
  /** The work from this step on has to be done again. Its dialog was `closed`, a field `changed`, or the `focus` is unknown. */
  z.strictObject({ kind: z.literal('behind'), step: Id, cause: z.enum(['closed', 'changed', 'focus']) }),
  /** The form is empty, or its window has gone. */
  z.strictObject({ kind: z.literal('lost') }),
  /** The next commit's effects have come to show, though not those of every step before it. */
  z.strictObject({ kind: z.literal('committed') }),
]);
export type Recognition = z.infer<typeof Recognition>;

export const stepOperations = {
  /** Opens the run's journal and finds the window to start in, launching applications as needed. Safe to repeat. */
  begin: {
    request: z.strictObject({
      context: RunContext,
      launch: z.record(z.string(), LaunchCommand),
      /** Whether to cancel, with Escape, the menus and dialogs that an earlier row of the same batch left open. */
      abandon: z.boolean(),
      /** Whether the run has just logged in, so that its windows are waited for and not launched again. */
      loggedIn: z.boolean().optional(),
      /** What to launch with. By default, the agent's own. */
      environment: z.record(z.string(), z.string()).optional(),
    }),
    reply: z.discriminatedUnion('status', [done, halted, interrupted, diverted]),
  },
  /** Waits until the guard of exactly one of the steps passes. It sends no input. */
  choose: {
    request: z.strictObject({ context: RunContext, steps: z.array(Step) }),
    reply: z.discriminatedUnion('status', [done.extend({ step: Id }), halted, interrupted, diverted]),
  },
  /** One look for the signs, once the application has caught up. It sends no input. */
  lookForSigns: {
    request: z.strictObject({ context: RunContext }),
    reply: z.discriminatedUnion('status', [done, halted, interrupted, diverted]),
  },
  /** Compares the screen with the steps since the last commit and those through the next. It sends no input. */
  recognise: {
    request: z.strictObject({
      context: RunContext,
      behind: z.array(Step),
      ahead: z.array(Step),
      byPerson: z.boolean(),
    }),
    reply: z.discriminatedUnion('status', [
      done.extend({ found: Recognition }),
      halted,
      interrupted,
      diverted,
    ]),
  },
  /** Safe to repeat with the same step and visit: the journal turns a repeat into a look at the screen. */
  step: {
    request: z.strictObject({
      context: RunContext,
      step: Step,
      visit: z.int(),
      /** Whether a verifier will be asked straight after, so that an effect which cannot be new is not waited for. */
      verifiedNext: z.boolean(),
      /** The next commit's effects. A pause notes how they stand, to tell later whether the person made it. */
      commitAhead: z.array(Effect).optional(),
    }),
    reply: z.strictObject({ verdict: StepVerdict, report: StepReport, frames }),
  },
  /** Checks that the screen shows each effect, and that no dialog is open which the pack does not know. */
  checkScreen: {
    request: z.strictObject({ context: RunContext, shows: z.array(Effect) }),
    reply: z.strictObject({
      shown: z.array(z.strictObject({ passed: z.boolean(), detail: z.string() })),
      /** Describes the unknown dialog. */
      surprise: z.string().optional(),
    }),
  },
  /** Deletes the journal of a run whose receipt is stored. */
  forget: { request: z.strictObject({ run: RunContext.shape.run }), reply: z.strictObject({}) },
} satisfies Operations;
