import { z } from 'zod';
import { mostSandboxes } from './most-sandboxes.ts';

// What suite and study files share. Their keys are written as Trace2Task writes its own.

export const Label = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u,
    'expected a letter or digit, then up to 99 of those or . _ -',
  );

export const SchemaVersion = z.enum(
  ['0.1', '1'],
  'expected "1" or "0.1": a newer file needs a newer Reprise',
);

/** So that a bare 0.1 is taken as it was written. */
export const versionKey = z.string().pipe(SchemaVersion).optional();

export const Seconds = z.number().positive().max(86_400);
export const Repetitions = z.int().min(1).max(10_000);
export const Sandboxes = z.int().min(1).max(mostSandboxes);

const Text = z.string().refine((text) => !text.includes('\0'), 'it holds a NUL character');
const Argv = z.array(Text, 'expected a list: the program, then each argument').min(1);
const Paths = z.array(Text.min(1)).max(1000);

export const Texts = z.record(z.string().regex(/^[^=\0]+$/, 'a name cannot be empty or hold "="'), Text);

export const ProgramEntry = z.strictObject({
  argv: Argv,
  /** @default the file's folder */
  cwd: Text.optional(),
  timeout_seconds: Seconds.optional(),
});
export type ProgramEntry = z.infer<typeof ProgramEntry>;

export const AgentEntry = ProgramEntry.extend({
  secrets: z.array(z.string()).optional(),
  /** What a study freezes besides the scripts that `argv` names. */
  files: Paths.optional(),
});
export type AgentEntry = z.infer<typeof AgentEntry>;

const declared = { must_not_exist: Paths.optional(), must_exist_after_setup: Paths.optional() };

export const ResetFile = z.strictObject({
  schema_version: versionKey,
  root: Text.optional(),
  tasks: z.record(z.string(), z.strictObject(declared)),
});

const ResetEntry = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('none') }),
  z.strictObject({ type: z.literal('sandbox') }),
  ProgramEntry.extend({ type: z.literal('command'), verify: Argv.optional() }),
  z.strictObject({
    type: z.literal('files'),
    root: Text.optional(),
    ...declared,
    /** For each path, the file to copy there. */
    restore: z.record(Text, Text).optional(),
    /** A reset file, and the id in it to go by. */
    spec: Text.optional(),
    task: z.string().optional(),
  }),
]);
export type ResetEntry = z.infer<typeof ResetEntry>;

const Shorthand = z
  .string()
  .pipe(z.enum(['none', 'sandbox']))
  .transform((type): ResetEntry => ({ type }));
export const Resets = z.union([Shorthand, ResetEntry, z.array(z.union([Shorthand, ResetEntry])).max(20)]);
export type Resets = z.infer<typeof Resets>;

/** What a case or a study's task says about its episodes. The file may say it once for all. */
export const episodeKeys = {
  reset: Resets.optional(),
  reset_spec: Text.optional(),
  check: ProgramEntry.optional(),
  timeout_seconds: Seconds.optional(),
};
export type EpisodeKeys = z.infer<z.ZodObject<typeof episodeKeys>>;

export function refuseRepeatedIds(entries: { id?: string }[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  entries.forEach(({ id }, index) => {
    if (id === undefined) return;
    if (seen.has(id))
      context.addIssue({ code: 'custom', path: [index, 'id'], message: `"${id}" is given twice` });
    seen.add(id);
  });
}
