import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { packName } from '../../activities/library/indexes.ts';
import { type PackFolder, packFile, readPackFolder } from '../../activities/library/read-folder.ts';
import { addDraft, readRevision, type Revision } from '../../activities/library/revisions.ts';
import { writePackFolder } from '../../activities/library/write-folder.ts';
import { makePrivateFolder } from '../../activities/store/private-files.ts';
import type { Store } from '../../activities/store/store.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { picturesIn } from '../../artifacts-schema/pack-soundness.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

async function checkIn(
  store: Store,
  { pack, pictures }: PackFolder,
  kind: 'edited' | 'imported',
): Promise<Revision> {
  for (const bytes of pictures.values()) await store.put(bytes);
  // A picture may be named by its hash, and must then be in the store already.
  for (const hash of picturesIn(pack)) await store.get(hash);
  return addDraft(store, pack, kind);
}

export async function exportPack(
  name: string,
  folder: string,
  options: { revision?: string; force?: boolean },
) {
  const store = await openStore(readSettings());
  const { pack, revision, status } = await readRevision(store, name, options.revision);
  return {
    name: pack.name,
    revision,
    status,
    folder,
    files: await writePackFolder(store, pack, folder, options.force),
  };
}

export async function importPack(path: string, name?: string): Promise<Revision> {
  const { pack, pictures } = await readPackFolder(path);
  return checkIn(
    await openStore(readSettings()),
    { pack: { ...pack, name: packName(name ?? pack.name) }, pictures },
    'imported',
  );
}

/** `edit` changes the YAML file that it is given. If anything then goes wrong, the file is kept. */
export async function editPack(
  name: string,
  edit: (file: string) => Promise<void>,
): Promise<Revision & { changed: boolean }> {
  const settings = readSettings();
  const store = await openStore(settings);
  const before = await readRevision(store, name);
  await makePrivateFolder(settings.home.edits);
  const folder = await mkdtemp(join(settings.home.edits, 'pack-'));
  await writePackFolder(store, before.pack, folder);
  try {
    await edit(join(folder, packFile));
    const edited = await readPackFolder(folder);
    if (edited.pack.name !== before.pack.name)
      throw new UsageError('An edit cannot rename a pack, but an import can make another.');
    if ((await readRevision(store, name)).revision !== before.revision)
      throw new UsageError(`"${name}" changed while you were editing it.`);
    const after = await checkIn(store, edited, 'edited');
    await rm(folder, { recursive: true });
    return { ...after, changed: after.revision !== before.revision };
  } catch (error) {
    const kept = `Your edit is kept in ${join(folder, packFile)}\nCheck it in with: reprise import "${folder}"`;
    throw new (error instanceof UsageError ? UsageError : Error)(`${messageOf(error)}\n${kept}`);
  }
}
