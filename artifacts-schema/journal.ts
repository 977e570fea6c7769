import { z } from 'zod';
import { artifact } from './artifact.ts';
import { Step } from './step.ts';
import { Id } from './target.ts';

/** How the screen stood just before a step acted. It holds no text from the screen. */
export const Baseline = z.strictObject({
  windows: z.array(z.string()),
  /** A digest of each title, by the pack's name for the window. */
  titles: z.record(Id, z.string()),
  /** For each of the step's effects, a digest of how it showed already, if it did. */
  shown: z.array(z.string().nullable()),
  /** How much of a field's text lay before and after the place that is typed at. */
  around: z.strictObject({ head: z.int(), tail: z.int() }).optional(),
});
export type Baseline = z.infer<typeof Baseline>;

/** The first line of a run's journal on the driven machine. */
export const JournalHeader = artifact('journal', {
  /** The windows that were open before the first step. */
  windows: z.array(z.string()),
  bindings: z.record(Id, z.string()),
});
export type JournalHeader = z.infer<typeof JournalHeader>;

const key = z.string();

/**
 * Each later line. `sending` comes just before the input, and unlike `about` is not synced. `withdrawn` means that the
 * step was given up after `about` and before its input.
 */
export const JournalEntry = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('about'), key, baseline: Baseline }),
  z.strictObject({ kind: z.enum(['sending', 'acted', 'withdrawn']), key }),
  z.strictObject({ kind: z.literal('done'), key, step: Step }),
  z.strictObject({ kind: z.literal('bound'), window: Id, id: z.string() }),
  /** The start windows have been found. `windows` are those open by then. */
  z.strictObject({ kind: z.literal('started'), windows: z.array(z.string()) }),
  /** A fork's sign was `seen` in place of a step's effects, or was `stale`: showing before a commit. */
  z.strictObject({
    kind: z.literal('fork'),
    to: Id,
    seen: z.boolean().optional(),
    stale: z.string().optional(),
  }),
  /** A digest of the text that showed before a step which renews it. */
  z.strictObject({ kind: z.literal('old'), into: z.string(), digest: z.string().optional() }),
  /** A person took over. `titles` are as in `Baseline`. */
  z.strictObject({
    kind: z.literal('paused'),
    titles: Baseline.shape.titles,
    commitAhead: Baseline.optional(),
  }),
  /** A secret is on the screen in plain view. */
  z.strictObject({ kind: z.literal('exposed') }),
]);
export type JournalEntry = z.infer<typeof JournalEntry>;
