import { z } from 'zod';

/** Stands where a secret was. */
export const withheld = '\uFFFC';

/** A row of a table or spreadsheet, or an object in a JSON document. What is null or missing is empty text. */
export const Row = z.record(z.string(), z.union([z.string(), z.number()]));
export type Row = z.infer<typeof Row>;

/** A file is read as lines of text or as rows. */
export const Entry = z.union([z.string(), Row]);
export type Entry = z.infer<typeof Entry>;

const Change = z.enum(['new', 'changed', 'deleted']);

export const Edit = z.strictObject({
  gained: z.array(Entry),
  lost: z.array(Entry),
  kept: z.int(),
  /** Present unless most of it was there before. */
  whole: z.array(Entry).optional(),
});
export type Edit = z.infer<typeof Edit>;

export const FileChange = z.strictObject({
  /** From the watched folder, with `/` between parts. Empty when the watched path is the file. */
  name: z.string(),
  change: Change,
  /** Each is present if the file can be read that way. */
  lines: Edit.optional(),
  rows: Edit.optional(),
  delimiter: z.string().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

export const RowChange = z.strictObject({
  table: z.string(),
  change: Change,
  /** The columns that hold a row's number: its own, or another's through a foreign key. */
  ids: z.array(z.string()),
  before: Row.optional(),
  after: Row.optional(),
});
export type RowChange = z.infer<typeof RowChange>;

/** What a demonstration changed under one watched path. A database inside a folder gets one of its own. */
export const WatchedChange = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('file'),
    path: z.string(),
    files: z.array(FileChange),
    /** The names of the databases in the folder. */
    databases: z.array(z.string()),
  }),
  z.strictObject({ kind: z.literal('sqlite'), path: z.string(), rows: z.array(RowChange) }),
  z.strictObject({ kind: z.literal('unusable'), path: z.string(), reason: z.string() }),
]);
export type WatchedChange = z.infer<typeof WatchedChange>;
