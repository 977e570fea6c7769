import { z } from 'zod';
import { UsageError } from './errors.ts';

/** The SHA-256 of a blob's bytes, which is also its address in the store. */
export const Hash = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 in lower-case hexadecimal');
export type Hash = z.infer<typeof Hash>;

// Not `instanceof`, which fails for buffers made in another realm.
export const Bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value), 'expected bytes');

/** Declares a stored document. Each one names its format and version, so that a later release can migrate it. */
export const artifact = <Format extends string, Shape extends z.ZodRawShape>(format: Format, shape: Shape) =>
  z.strictObject({ format: z.literal(`reprise.${format}`), version: z.literal(1), ...shape });

export type ArtifactSchema<T> = z.ZodType<T> & { shape: { version: z.ZodLiteral<number> } };

const Versioned = z.object({ version: z.number() });

export function refuseNewer(schema: ArtifactSchema<unknown>, document: unknown, source: string): void {
  const known = schema.shape.version.value;
  const found = Versioned.safeParse(document).data?.version ?? known;
  if (found > known) {
    throw new UsageError(
      `${source} has format version ${found}, newer than the ${known} that this release reads. Upgrade Reprise.`,
    );
  }
}

/** `source` names the document in messages, for instance by its path. */
export function parseArtifact<T>(schema: ArtifactSchema<T>, document: unknown, source: string): T {
  const parsed = schema.safeParse(document);
  if (parsed.success) return parsed.data;
  refuseNewer(schema, document, source);
  const faults = parsed.error.issues
    .slice(0, 10)
    .map(({ path, message }) => `  ${path.join('.') || 'top level'}: ${message}`);
  throw new UsageError(`${source} is malformed. Correct this and try again:\n${faults.join('\n')}`);
}
