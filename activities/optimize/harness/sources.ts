import { isUtf8 } from 'node:buffer';
import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import pMap from 'p-map';
import { type Hash, parseArtifact } from '../../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import { Harness } from '../../../artifacts-schema/harness.ts';
import { type Edits, SourceTree } from '../../../artifacts-schema/optimize/attempt.ts';
import type { Capabilities, Settings } from '../../../artifacts-schema/optimize/settings.ts';
import { putHarness } from '../../agent/harnesses.ts';
import { readPlainFile } from '../../result-trees/plain-files.ts';
import { getArtifact, putArtifact, type Store } from '../../store/store.ts';

/** A harness's files, by their paths from its root, with forward slashes. */
export type Sources = Map<string, { bytes: Buffer; executable: boolean }>;

const most = { files: 10_000, bytes: 256 * 2 ** 20 };
const neverPart = /(^|\/)(\.git|\.env[^/]*|\.venv|node_modules|__pycache__)(\/|$)/;
const neverShown = /(^|\/)(evaluators|evaluation_examples)\//;

/** Whether Reprise's own agent runs it. */
export const isOurs = ({ harness, rollout }: Settings): boolean =>
  !harness.root || rollout.model !== undefined;

export const cardOf = (settings: Settings): string => (isOurs(settings) ? 'CARD.md' : 'HARNESS_CARD.md');

export function matches(path: string, globs: string[]): boolean {
  const places = path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
  return globs.some((glob) =>
    places.some(
      (place) => place === glob || posix.matchesGlob(place, posix.normalize(glob).replace(/\/(\*\*)?$/, '')),
    ),
  );
}

export const isSkipped = (path: string, { skip }: Capabilities): boolean =>
  neverPart.test(path) || matches(path, skip);
export const isHidden = (path: string, { hidden }: Capabilities): boolean =>
  neverShown.test(path) || matches(path, hidden);

export const shownOf = (sources: Sources, capabilities: Capabilities): Sources =>
  new Map([...sources].filter(([path]) => !isHidden(path, capabilities)));

export const textOf = (sources: Sources, path: string): string | undefined =>
  sources.get(path)?.bytes.toString();

export function withEdits(base: Sources, edits: Edits): Sources {
  const sources = new Map(base);
  for (const [path, text] of Object.entries(edits))
    if (text === null) sources.delete(path);
    else sources.set(path, { bytes: Buffer.from(text), executable: base.get(path)?.executable ?? false });
  return sources;
}

export function editsBetween(base: Sources, next: Sources): Edits {
  const changed = [...next].filter(([path, { bytes }]) => !base.get(path)?.bytes.equals(bytes));
  const binary = changed.find(([, { bytes }]) => !isUtf8(bytes));
  if (binary) throw new UsageError(`${binary[0]} is not UTF-8 text, and only text can be edited.`);
  return Object.fromEntries([
    ...changed.map(([path, { bytes }]) => [path, bytes.toString()] as const),
    ...[...base.keys()].filter((path) => !next.has(path)).map((path) => [path, null] as const),
  ]);
}

/** A link is refused, since it could bring in any file of this machine. */
export async function readSources(root: string, capabilities: Capabilities): Promise<Sources> {
  const sources: Sources = new Map();
  let total = 0;
  async function visit(folder: string): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error: unknown) => {
      throw new UsageError(`${join(root, folder)} cannot be read as a harness: ${messageOf(error)}.`);
    });
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (isSkipped(path, capabilities)) continue;
      await (entry.isDirectory() ? visit(path) : add(path));
    }
  }
  async function add(path: string): Promise<void> {
    const bytes = (await readPlainFile(join(root, path))) ?? Buffer.alloc(0);
    sources.set(path, { bytes, executable: ((await lstat(join(root, path))).mode & 0o100) !== 0 });
    if (sources.size > most.files || (total += bytes.length) > most.bytes)
      throw new UsageError(
        `${root} is over the limit of 10,000 files or 256 MiB. List what is not source in harness.skip.`,
      );
  }
  await visit('');
  return sources;
}

export async function writeSources(root: string, sources: Sources): Promise<void> {
  await rm(root, { recursive: true, force: true });
  await mkdir(root, { recursive: true, mode: 0o700 });
  for (const [path, { bytes, executable }] of sources) {
    await mkdir(dirname(join(root, path)), { recursive: true, mode: 0o700 });
    await writeFile(join(root, path), bytes, { mode: executable ? 0o700 : 0o600 });
  }
}

export async function putSources(store: Store, settings: Settings, sources: Sources): Promise<Hash> {
  const sorted = [...sources].toSorted(([a], [b]) => (a < b ? -1 : 1));
  if (isOurs(settings)) {
    const files = Object.fromEntries(sorted.map(([path, { bytes }]) => [path, bytes.toString()]));
    return putHarness(
      store,
      parseArtifact(Harness, { format: 'reprise.harness', version: 1, files }, 'The harness').files,
    );
  }
  const files = await pMap(
    sorted,
    async ([path, { bytes, executable }]) => [path, { blob: await store.put(bytes), executable }] as const,
    { concurrency: 16 },
  );
  return putArtifact(store, SourceTree, {
    format: 'reprise.source-tree',
    version: 1,
    files: Object.fromEntries(files),
  });
}

export async function getSources(store: Store, settings: Settings, hash: Hash): Promise<Sources> {
  if (isOurs(settings)) return withEdits(new Map(), (await getArtifact(store, Harness, hash)).files);
  const { files } = await getArtifact(store, SourceTree, hash);
  return new Map(
    await pMap(
      Object.entries(files),
      async ([path, { blob, executable }]) => [path, { bytes: await store.get(blob), executable }] as const,
      { concurrency: 16 },
    ),
  );
}
