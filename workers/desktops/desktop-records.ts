import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { parseArtifact } from '../../artifacts-schema/artifact.ts';
import { DesktopRecord } from '../../artifacts-schema/desktop-record.ts';
import type { Home } from '../home.ts';

const staleAfterMs = 24 * 3600 * 1000;

export const saveDesktopRecord = (home: Home, record: DesktopRecord): Promise<void> =>
  writePrivateFile(join(home.desktops, `${record.taskQueue}.json`), JSON.stringify(record));

/** Those of desktops that were last reached over a day ago are dropped, if `isIdle` says that no work can name them. */
export async function loadDesktopRecords(
  home: Home,
  isIdle: () => Promise<boolean>,
): Promise<DesktopRecord[]> {
  const names = existsSync(home.desktops) ? await readdir(home.desktops) : [];
  const records: DesktopRecord[] = [];
  let idle: boolean | undefined;
  for (const file of names
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(home.desktops, name))) {
    if (Date.now() - (await stat(file)).mtimeMs > staleAfterMs && (idle ??= await isIdle())) await rm(file);
    else records.push(parseArtifact(DesktopRecord, JSON.parse(await readFile(file, 'utf8')), file));
  }
  return records;
}
