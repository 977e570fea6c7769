import { lstat, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { hashOf } from '../store/blobs.ts';
import { readIfPresent, writePrivateFile } from '../store/private-files.ts';
import type { Store } from '../store/store.ts';
import { readIndex } from './indexes.ts';
import { documentOf, toYaml } from './pack-yaml.ts';
import { pictureReferences } from './picture-references.ts';
import { packFile, readPackFolder } from './read-folder.ts';
import { revisionsIn } from './revisions.ts';

const subfolders = { needed: 'pictures', shown: 'demonstration' };

/** The folder's files by path, with the YAML last, so that it never names a picture that is not there yet. */
async function filesOf(store: Store, pack: Pack): Promise<Map<string, Buffer>> {
  const document = documentOf(pack);
  const files = new Map<string, Buffer>();
  const paths = new Map<Hash, string>();
  for (const { node, needed, label } of pictureReferences(document)) {
    const hash = node.value;
    if (!paths.has(hash)) {
      // A pack that was imported without the pictures of its demonstration keeps their hashes.
      const bytes = await (needed ? store.get(hash) : store.get(hash).catch(unlessAbsent));
      if (!bytes) continue;
      const stem = `${needed ? subfolders.needed : subfolders.shown}/${label.toLowerCase()}`;
      let path = `${stem}.png`;
      for (let count = 2; files.has(path); count++) path = `${stem}-${count}.png`;
      files.set(path, bytes);
      paths.set(hash, path);
    }
    node.value = paths.get(hash) ?? hash;
  }
  return files.set(packFile, Buffer.from(toYaml(document)));
}

function unlessAbsent(error: unknown): undefined {
  if (error instanceof UsageError) return undefined;
  throw error;
}

/** The files of an earlier export, provided that the store has the revision they hold, so that none is lost. */
async function replaceableIn(store: Store, name: string, folder: string): Promise<string[]> {
  const earlier = await readPackFolder(folder).catch(unlessAbsent);
  const kept =
    earlier &&
    revisionsIn(await readIndex(store, name)).includes(hashOf(Buffer.from(JSON.stringify(earlier.pack))));
  return kept ? [packFile, ...earlier.pictures.keys()] : [];
}

async function checkFolders(folder: string): Promise<void> {
  for (const path of [`${folder}/`, ...Object.values(subfolders).map((name) => join(folder, name))]) {
    const status = await lstat(path).catch(() => undefined);
    if (status && !status.isDirectory())
      throw new UsageError(`${path} is not a plain folder. Export to another place.`);
  }
}

async function write(store: Store, pack: Pack, folder: string, overwrite: boolean): Promise<string[]> {
  await checkFolders(folder);
  const files = await filesOf(store, pack);
  const replaceable = await replaceableIn(store, pack.name, folder);
  for (const [path, bytes] of files) {
    if (
      overwrite ||
      replaceable.includes(path) ||
      ((await readIfPresent(join(folder, path))) ?? bytes).equals(bytes)
    )
      continue;
    throw new UsageError(
      `${join(folder, path)} is there already, and is not from a revision of "${pack.name}" in this home. Import it first, export to another folder, or add --force.`,
    );
  }
  for (const [path, bytes] of files) await writePrivateFile(join(folder, path), bytes);
  const isOurs = (path: string) => Object.values(subfolders).includes(dirname(path));
  for (const path of replaceable) if (isOurs(path) && !files.has(path)) await rm(join(folder, path));
  return [...files.keys()];
}

/** Gives the paths written. Without `overwrite` it replaces no file whose contents would be lost. */
export function writePackFolder(
  store: Store,
  pack: Pack,
  folder: string,
  overwrite = false,
): Promise<string[]> {
  return write(store, pack, folder, overwrite).catch((error: unknown) => {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new UsageError(
      `${folder} cannot be written (${messageOf(error)}). Name a folder that you can write to.`,
    );
  });
}
