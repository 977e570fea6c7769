import {
  type Edit,
  type Entry,
  type FileChange,
  type Row,
  type WatchedChange,
  withheld,
} from '../../artifacts-schema/watch.ts';
import { withLineFeeds } from '../perception/documents/text.ts';

const spellingsOf = (secret: string) => [
  secret,
  // Files are read line by line.
  ...withLineFeeds(secret).split('\n'),
  JSON.stringify(secret).slice(1, -1),
  encodeURIComponent(secret.toWellFormed()),
  secret.replaceAll('"', '""'),
  secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
];

/** Replaces each secret, also as JSON, a URL, CSV or XML would spell it. */
export function concealing(secrets: string[]): (text: string) => string {
  const longestFirst = [...new Set(secrets.flatMap(spellingsOf))]
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((safe, secret) => safe.replaceAll(secret, withheld), text);
}

type Conceal = (text: string) => string;

function concealRow(row: Row, conceal: Conceal): Row {
  const concealCell = (cell: string | number) =>
    conceal(String(cell)) === String(cell) ? cell : conceal(String(cell));
  return Object.fromEntries(Object.entries(row).map(([name, cell]) => [conceal(name), concealCell(cell)]));
}

function concealEdit({ gained, lost, kept, whole }: Edit, conceal: Conceal): Edit {
  const inAll = (entries: Entry[]) =>
    entries.map((entry) => (typeof entry === 'string' ? conceal(entry) : concealRow(entry, conceal)));
  return { gained: inAll(gained), lost: inAll(lost), kept, ...(whole && { whole: inAll(whole) }) };
}

function concealFile({ name, lines, rows, ...rest }: FileChange, conceal: Conceal): FileChange {
  const file = { ...rest, name: conceal(name), ...(lines && { lines: concealEdit(lines, conceal) }) };
  const safe = rows && concealEdit(rows, conceal);
  // A secret that holds a delimiter is split over cells, where it is no longer found.
  const marksIn = (edit?: Edit) => JSON.stringify(edit ?? '').split(withheld).length;
  return safe && marksIn(safe) >= marksIn(file.lines) ? { ...file, rows: safe } : file;
}

export function concealChange(change: WatchedChange, conceal: Conceal): WatchedChange {
  const path = conceal(change.path);
  if (change.kind === 'unusable') return { ...change, path, reason: conceal(change.reason) };
  if (change.kind === 'file') {
    const files = change.files.map((file) => concealFile(file, conceal));
    return { ...change, path, files, databases: change.databases.map(conceal) };
  }
  const rows = change.rows.map(({ table, ids, before, after, ...rest }) => ({
    ...rest,
    table: conceal(table),
    ids: ids.map(conceal),
    ...(before && { before: concealRow(before, conceal) }),
    ...(after && { after: concealRow(after, conceal) }),
  }));
  return { ...change, path, rows };
}
