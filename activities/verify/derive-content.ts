import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import type { ExpectedFile } from '../../artifacts-schema/verifier.ts';
import type { Edit, FileChange, Row } from '../../artifacts-schema/watch.ts';
import type { Demonstration } from './likeness.ts';
import { fieldsOf } from './row-fields.ts';
import { patternOf, valuesOnly } from './text-patterns.ts';

type Described = Pick<ExpectedFile, 'holds' | 'gains' | 'loses' | 'partial' | 'delimiter'>;

/** Longer text is cut down to its values and the characters around them. */
const maxPatternLength = 4000;
const contextLength = 20;
/** A file with more rows than this that follow no parameter is taken for a report, whose length varies. */
const maxFixedRows = 10;

export const coverage = (part: unknown): number => parametersUsedBy(part).length;

function textPattern(lines: string[], demonstration: Demonstration): string {
  // The final line break may be part of a value.
  return patternOf(`${lines.join('\n')}\n`, demonstration).replace(/\n$/, '');
}

function describeLines(
  { whole, gained, lost, kept }: Edit,
  mayGrow: boolean,
  demonstration: Demonstration,
): Described {
  const text = whole && textPattern(whole as string[], demonstration);
  const holds = text && text.length > maxPatternLength ? valuesOnly(text, contextLength) : text;
  if (holds !== text && kept === 0) return { holds, partial: true };
  if (kept === 0) {
    // A heading is written only once.
    const lines = holds?.split('\n') ?? [];
    const gains = lines.slice(lines.findIndex((line) => coverage(line) > 0)).join('\n');
    return { holds, ...(mayGrow && coverage(gains) > 0 && { gains }) };
  }
  const loses = (lost as string[]).map((line) => valuesOnly(patternOf(line, demonstration)) || anyText);
  return {
    ...(holds !== undefined && { holds }),
    ...(holds !== text && { partial: true }),
    ...(gained.length > 0 && { gains: textPattern(gained as string[], demonstration) }),
    ...(loses.length > 0 && { loses }),
  };
}

function describeRows(
  { whole, gained, lost, kept }: Edit,
  mayGrow: boolean,
  demonstration: Demonstration,
): Described {
  const describe = (rows: unknown[]) =>
    fieldsOf(
      rows.map((row) => ({ row: row as Row })),
      demonstration,
    );
  const all = whole && describe(whole);
  const bound = all?.filter((fields) => fields.length > 0) ?? [];
  const distinct = [...new Map(bound.map((fields) => [JSON.stringify(fields), fields])).values()];
  if (all && all.length - distinct.length > maxFixedRows) {
    return distinct.length > 0 ? { holds: distinct, partial: true } : {};
  }
  if (kept === 0) return { holds: all, ...(mayGrow && bound.length > 0 && { gains: bound }) };
  return {
    // Rows that follow no parameter fit anything, so this would also pass a file whose other rows were overwritten.
    ...(all && all.length - bound.length <= 1 && { holds: all }),
    ...(gained.length > 0 && { gains: describe(gained) }),
    ...(lost.length > 0 && { loses: describe(lost) }),
    ...(all && gained.length + lost.length === 0 && { holds: all }),
  };
}

/** What a file should hold or gain, as rows if that covers as many parameters as lines do. */
export function describeContent(
  file: FileChange,
  hasOwnName: boolean,
  demonstration: Demonstration,
): Described {
  // One demonstration cannot show whether a file that began empty is replaced or added to next time.
  const mayGrow = (edit: Edit, isLog: boolean) => edit.lost.length === 0 && (isLog || !hasOwnName);
  const { lines, rows, delimiter } = file;
  const asRows = rows && {
    ...describeRows(rows, mayGrow(rows, true), demonstration),
    ...(delimiter && { delimiter }),
  };
  const texts = ((lines?.whole ?? lines?.gained ?? []) as string[]).join('\n');
  const present = Object.values(demonstration.values).filter(
    (value) => value !== '' && texts.includes(value),
  );
  // Binding may put a question to the person, so lines are tried only when they could do better.
  if (asRows && (!lines || (coverage(asRows) >= present.length && texts !== ''))) return asRows;
  const asLines = lines && describeLines(lines, mayGrow(lines, file.name.endsWith('.log')), demonstration);
  return asRows && coverage(asRows) >= Math.max(1, coverage(asLines)) ? asRows : (asLines ?? {});
}
