import { z } from 'zod';
import { Effect } from './step.ts';
import { parametersIn } from './template.ts';
import { Pattern, Template } from './template-schemas.ts';

/** One value in a row. Rows are lists of these, so that no column's name is taken for a key of the pack. */
export const Field = z.strictObject({
  /** A column, a JSON key, or `link.column` for the row that a foreign key points at. Without it, any field. */
  field: Template.optional(),
  is: Pattern,
  /** The amount is stored in hundredths, as 1250 for 12.50. */
  hundredths: z.boolean().optional(),
});
export type Field = z.infer<typeof Field>;

const Fields = z.array(Field);

/** Text as one pattern, or the rows of a table, spreadsheet or JSON document in any order. */
export const Content = z.union([Pattern, z.array(Fields)]);
export type Content = z.infer<typeof Content>;

/** How long a write may take to land after the last step. */
const waitMs = z.int().min(0).max(600_000).optional();

export const ExpectedFile = z.strictObject({
  change: z.enum(['written', 'deleted']),
  /** From the verifier's folder, with `/` between parts, or absolute. Without it, the verifier's path is the file. */
  name: Pattern.optional(),
  /** All that it holds. When `gains` or `loses` is given as well, either description may fit. */
  holds: Content.optional(),
  /** What was added, with everything else kept, apart from the lines or rows in `loses`. */
  gains: Content.optional(),
  loses: z.array(z.union([Pattern, Fields])).optional(),
  /** Allows rows beyond those in `holds`, and lets a `${*}` in it span lines. */
  partial: z.boolean().optional(),
  /** What separates the cells of a text file's rows. Without it, the file's extension decides. */
  delimiter: z.string().length(1).optional(),
  optional: z.boolean().optional(),
});
export type ExpectedFile = z.infer<typeof ExpectedFile>;

/** Under `path`, these files were written or deleted, and no others. */
export const FileVerifier = z.strictObject({
  kind: z.literal('file'),
  path: Template.min(1),
  files: z.array(ExpectedFile),
  ignore: z.array(Pattern).optional(),
  waitMs,
});
export type FileVerifier = z.infer<typeof FileVerifier>;

export const ExpectedRow = z.strictObject({
  change: z.enum(['new', 'changed', 'deleted']),
  table: Template,
  /** What a changed or deleted row held before. */
  where: Fields.optional(),
  /** What a new or changed row holds now. A changed row keeps the columns that are not named here. */
  holds: Fields.optional(),
  optional: z.boolean().optional(),
});
export type ExpectedRow = z.infer<typeof ExpectedRow>;

/** In all the tables of the database, these rows were added, changed or deleted, and no others. */
export const SqliteVerifier = z.strictObject({
  kind: z.literal('sqlite'),
  path: Template.min(1),
  rows: z.array(ExpectedRow),
  /** Tables that may change freely. */
  ignore: z.array(Pattern).optional(),
  /** How many of each table's newest rows are compared in full. Older ones are counted. */
  compareRows: z.int().positive().optional(),
  waitMs,
});
export type SqliteVerifier = z.infer<typeof SqliteVerifier>;

/** The whole text, or the fields of exactly one object in a JSON answer. */
const Answer = z.union([Pattern, Fields]);
export type Answer = z.infer<typeof Answer>;

const isFixed = (template = '') => parametersIn(template).length === 0;

function keepsValuesOutOfScripts([program = '', ...rest]: string[]): boolean {
  if (/(^|[\\/])(cmd|powershell|pwsh)(\.exe)?$/i.test(program)) return rest.every((word) => isFixed(word));
  const isShell = /(^|[\\/])(ba|da|k|z|fi)?sh(\.exe)?$/.test(program);
  return !isShell || rest.every((word, index) => isFixed(word) || !/^-\w*c$/.test(rest[index - 1] ?? ''));
}

export const CommandVerifier = z.strictObject({
  kind: z.literal('command'),
  argv: z
    .array(Template)
    .min(1)
    .refine(([program]) => isFixed(program), 'the program cannot be a parameter')
    .refine(keepsValuesOutOfScripts, 'a shell would run this value as code: pass it in env'),
  env: z.array(Template.regex(/^\w+=/, 'expected NAME=value')).optional(),
  exitCode: z.int().optional(),
  output: Answer.optional(),
  waitMs,
});
export type CommandVerifier = z.infer<typeof CommandVerifier>;

export const HttpVerifier = z.strictObject({
  kind: z.literal('http'),
  url: Template.regex(/^https?:\/\/[^/\\?#$]+([/?]|$)/, 'expected http:// or https:// and a fixed host'),
  headers: z.array(Template.regex(/^[\w-]+:/, 'expected Name: value')).optional(),
  status: z.int().min(100).max(599).optional(),
  body: Answer.optional(),
  waitMs,
});
export type HttpVerifier = z.infer<typeof HttpVerifier>;

/** Looks at the run's own screen, so it can fail a run but never make it `verified`. */
export const ScreenCheck = z.strictObject({ kind: z.literal('screen'), shows: Effect });

/** Looks at what the application stored, and not at the screen. */
export const DataVerifier = z.discriminatedUnion('kind', [
  FileVerifier,
  SqliteVerifier,
  CommandVerifier,
  HttpVerifier,
]);
export type DataVerifier = z.infer<typeof DataVerifier>;

export const Verifier = z.discriminatedUnion('kind', [...DataVerifier.options, ScreenCheck]);
export type Verifier = z.infer<typeof Verifier>;
