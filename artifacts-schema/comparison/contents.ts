import { fill } from '../template.ts';
import type { Content, ExpectedFile, Field } from '../verifier.ts';
import type { Entry, Row } from '../watch.ts';
import { counted, pair } from './pairing.ts';
import { fitsRow, fitsText, mismatchOf, quote, quoteFields, quotePattern, type Scope } from './values.ts';

export type SeenContent = {
  whole?: Entry[];
  /** Absent when what the file held before is unknown. For each lost entry, the indexes in `loses` that it fits. */
  edit?: { gained: Entry[]; lost: number[][] };
};

export const describesEdit = ({ gains, loses }: ExpectedFile): boolean => (gains ?? loses) !== undefined;

/** How the file has to be read for this expectation, if at all. */
export function formOf({ holds, gains, loses }: ExpectedFile): 'lines' | 'rows' | undefined {
  const described = holds ?? gains ?? loses?.[0];
  return described === undefined ? undefined : typeof described === 'string' ? 'lines' : 'rows';
}

/** Says what is wrong with a file's content, as the rest of a sentence about the file. */
export function contentFault(expected: ExpectedFile, scope: Scope, seen: SeenContent): string | undefined {
  const { holds, partial } = expected;
  const faults = [
    ...(holds === undefined ? [] : [entriesFault('holds', holds, scope, seen.whole ?? [], partial)]),
    ...(describesEdit(expected) ? [editFault(expected, scope, seen)] : []),
  ];
  return faults.includes(undefined) ? undefined : faults[0];
}

function editFault({ gains = [], loses = [] }: ExpectedFile, scope: Scope, { edit }: SeenContent) {
  if (!edit) return 'is not among the newest files of that name, whose earlier content was noted';
  const { missing, extra } = pair([...loses.keys()], edit.lost, (index, fitted) => fitted.includes(index));
  if (extra.length > 0) return `lost ${extra.length} of the lines or rows that it should have kept`;
  const fault = entriesFault('gained', gains, scope, edit.gained);
  return fault ?? (missing.length > 0 ? 'still has what it should have lost' : undefined);
}

const lineCount = (text: string) => text.split('\n').length;

function entriesFault(verb: string, content: Content, scope: Scope, entries: Entry[], partial = false) {
  if (typeof content !== 'string') return rowsFault(verb, content, scope, entries as Row[], partial);
  const text = (entries as string[]).join('\n');
  // A wildcard must not swallow a second copy of a line.
  const lines = lineCount(fill(content, { ...scope.values, '*': '', '#': '' }));
  const fits = (one: string) => (partial || lineCount(one) === lines) && fitsText(content, scope.values, one);
  // Reading drops one final line break, which may have been the editor's or the value's.
  if (fits(text) || fits(`${text}\n`)) return undefined;
  return `${verb} ${quote(text, scope)} instead of ${quotePattern(content, scope)}`;
}

function rowsFault(verb: string, expected: Field[][], scope: Scope, rows: Row[], partial: boolean) {
  const { missing, extra } = pair(expected, rows, (fields, row) => fitsRow(fields, scope.values, row));
  const [[wanted], [nearest]] = [missing, extra];
  if (!wanted) return nearest && !partial ? `${verb} ${counted(extra.length, 'row')} too many` : undefined;
  if (nearest && !partial) return `${verb} a row in which ${mismatchOf(wanted, scope, nearest)}`;
  return `${verb} ${wanted.length > 0 ? `no row with ${quoteFields(wanted, scope)}` : 'too few rows'}`;
}
