import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { type Report, reporting } from '../output.ts';

async function schema(format: string | undefined): Promise<Report> {
  const { formats, jsonSchemaOf } = await import('../../artifacts-schema/formats.ts');
  const names = [...formats.keys()].toSorted();
  if (format === undefined) return { json: { formats: names }, text: names.join('\n') };
  const known = formats.get(format.startsWith('reprise.') ? format : `reprise.${format}`);
  if (!known) throw new UsageError(`There is no format "${format}". Choose from: ${names.join(', ')}.`);
  const json = jsonSchemaOf(known);
  return { json, text: JSON.stringify(json, undefined, 2) };
}

export function addSchemaCommand(program: Command): void {
  program
    .command('schema [format]')
    .description("print a format's JSON Schema, such as that of a pack or a receipt, or list the formats")
    .action(reporting(schema));
}
