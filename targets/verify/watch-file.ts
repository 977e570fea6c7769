import type { Edit, FileChange } from '../../artifacts-schema/watch.ts';
import { entriesOf, identityOf, type Reading, unusualDelimiter } from './contents.ts';
import { difference, pick } from './difference.ts';

const maxEntries = 20_000;

function editOf(before: Uint8Array, after: Uint8Array, reading: Reading): Edit | undefined {
  const now = entriesOf(after, reading);
  if (!now) return undefined;
  const earlier = entriesOf(before, reading) ?? [];
  const { gained, lost } = difference(earlier.map(identityOf), now.map(identityOf));
  const [changed, kept] = [gained.length + lost.length, now.length - gained.length];
  if (changed > maxEntries) return undefined;
  const isRewritten =
    kept === 0 || (changed === 0 && kept <= maxEntries) || (lost.length > 0 && kept <= changed);
  return { gained: pick(now, gained), lost: pick(earlier, lost), kept, ...(isRewritten && { whole: now }) };
}

/** What changed inside a file, read in each way that it can be. */
export function contentChange(path: string, before: Uint8Array, after: Uint8Array): Partial<FileChange> {
  const delimiter = unusualDelimiter(path, after);
  try {
    const lines = editOf(before, after, { path, form: 'lines' });
    const rows = editOf(before, after, { path, form: 'rows', delimiter });
    return { ...(lines && { lines }), ...(rows && { rows }), ...(delimiter && { delimiter }) };
  } catch {
    // A damaged or encrypted document can still be checked by its name.
    return {};
  }
}
