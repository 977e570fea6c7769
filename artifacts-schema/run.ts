import { z } from 'zod';
import { agentEvents, AgentSetup } from './agent.ts';
import { artifact, Hash } from './artifact.ts';
import { AuditHead } from './audit.ts';
import { StepReport, StepVerdict } from './operations/steps.ts';
import { routineKinds } from './pack-graph.ts';
import { PackName } from './pack-name.ts';
import { Sharing } from './presence.ts';
import { Action } from './step.ts';
import { Id } from './target.ts';
import { Values } from './template-schemas.ts';
import { Judgement } from './verdict.ts';

/** Also the id of the run's workflow, and the name of its journal on the desktop. */
export const RunId = z.string().regex(/^[\w-]{1,128}$/);

/** Where a batch's run comes from. */
export const RowSource = z.strictObject({
  /** Of the table's cells, so that neither the file's name nor its format matters. */
  table: Hash,
  /** As a spreadsheet program numbers it. */
  number: z.int(),
  /** By header, without regard to its case and spacing. */
  cells: z.record(z.string(), z.string()),
});
export type RowSource = z.infer<typeof RowSource>;

/** The authority for one workflow to run one revision on one desktop, once. */
export const RunRequest = z.strictObject({
  runId: RunId,
  name: PackName,
  revision: Hash,
  desktop: z.string(),
  /** The workflow whose turn at the desktop this is, and the token of its lease: the run, or its batch's lane. */
  holder: z.string(),
  values: Values,
  sharing: Sharing,
  rehearse: z.boolean(),
  /** Whether to begin by cancelling the menus and dialogs that an earlier row left open. */
  abandon: z.boolean(),
  row: RowSource.optional(),
  /** Whether other desktops may be writing to the data that its verifiers watch. */
  sharesData: z.boolean().optional(),
  agent: AgentSetup.optional(),
  /**
   * A run that is measured teaches its pack nothing. What it writes is no entry if its desktop `isReset`, and on a
   * task's own machine, which `isDisposable`, no commit waits for a person.
   */
  episode: z.strictObject({ isReset: z.boolean(), isDisposable: z.boolean() }).optional(),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const Wait = z.strictObject({
  kind: z.enum(['turn', 'connection', 'secret', 'obstacle', 'person', 'approval']),
  message: z.string(),
});
export type Wait = z.infer<typeof Wait>;

export const Visit = z.strictObject({ step: Id, visit: z.int(), summary: z.string(), commits: z.boolean() });
export type Visit = z.infer<typeof Visit>;

export const Frames = z.strictObject({ before: Hash.optional(), after: Hash.optional() });

export const RunEvent = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('requested'), request: RunRequest }),
  /** Uses the request up. A reset or restarted workflow is another execution. */
  z.strictObject({
    kind: z.literal('claimed'),
    execution: z.string(),
    startedAt: z.iso.datetime().optional(),
  }),
  z.strictObject({ kind: z.literal('begun'), baseline: Hash }),
  z.strictObject({ kind: z.literal('chosen'), step: Id }),
  /** Enters a routine. For a look-up, `judgement` is what was known without it. */
  z.strictObject({
    kind: z.literal('called'),
    routine: z.enum(routineKinds),
    entry: Id,
    judgement: Judgement.optional(),
  }),
  /** Puts the run at a state with no step. `afresh` also has it find its windows and begin its lists again. */
  z.strictObject({
    kind: z.literal('moved'),
    to: Id,
    reason: z.string(),
    returns: z.boolean().optional(),
    afresh: z.boolean().optional(),
    /** Whether a sign led there, so that the step before did not do its usual work. */
    forked: z.boolean().optional(),
    /** Whether it comes of recognising the screen, which then need not be done again. */
    settled: z.boolean().optional(),
  }),
  /** Stored before a commit is asked for. Until an answer follows it, the commit may have happened. */
  Visit.extend({ kind: z.literal('committing') }),
  Visit.extend({
    kind: z.literal('step'),
    to: Id,
    /** Whether `to` ends a routine. */
    returns: z.boolean().optional(),
    action: Action,
    verdict: StepVerdict,
    report: StepReport,
    frames: Frames,
    audit: AuditHead,
  }),
  ...agentEvents,
  z.strictObject({ kind: z.literal('waiting'), wait: Wait }),
  z.strictObject({ kind: z.literal('fault'), message: z.string() }),
  z.strictObject({
    kind: z.literal('ended'),
    cause: z.enum(['halted', 'stopped', 'rehearsed']),
    reason: z.string(),
  }),
  z.strictObject({ kind: z.literal('judged'), judgement: Judgement }),
  z.strictObject({ kind: z.literal('closed'), receipt: Hash }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type RunEventOf<Kind extends RunEvent['kind']> = Extract<RunEvent, { kind: Kind }>;

/** One link of a run's log. The run's name in the store points at the last. */
export const RunEntry = artifact('run-entry', {
  previous: Hash.optional(),
  at: z.iso.datetime(),
  event: RunEvent,
});
export type RunEntry = z.infer<typeof RunEntry>;

/** The workflows that want a desktop, or to write to a pack's data. The first that is still running has it. */
export const Turns = artifact('turns', { queue: z.array(z.string()) });
export type Turns = z.infer<typeof Turns>;
