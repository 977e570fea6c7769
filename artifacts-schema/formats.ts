import { z } from 'zod';
import { Hash } from './artifact.ts';
import { BatchPlan } from './batch.ts';
import { LedgerEntry } from './ledger.ts';
import { Exchange } from './model.ts';
import { Narration } from './narration.ts';
import { Pack } from './pack.ts';
import { Receipt } from './receipt.ts';
import { RunEntry } from './run.ts';
import { StudyManifest } from './study/manifest.ts';
import { StudyReport } from './study/report.ts';
import { Trace } from './trace.ts';

const documents = [
  Pack,
  Trace,
  Narration,
  Receipt,
  RunEntry,
  Exchange,
  BatchPlan,
  LedgerEntry,
  StudyManifest,
  StudyReport,
];

/** The documents that other programs have reason to read or write, by the `format` that each one names. */
export const formats = new Map<string, z.ZodType>(
  documents.map((schema) => [schema.shape.format.value, schema]),
);

/** Of the document as a person may write it: defaults can be left out, and a pack's folder names pictures by path. */
export const jsonSchemaOf = (schema: z.ZodType): Record<string, unknown> =>
  z.toJSONSchema(schema, {
    io: 'input',
    reused: 'ref',
    override({ zodSchema, jsonSchema }) {
      if (schema === Pack && zodSchema === Hash) delete jsonSchema.pattern;
    },
  });
