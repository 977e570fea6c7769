import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { PackChange, PackIndex } from '../../artifacts-schema/pack-index.ts';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import { picturesIn } from '../../artifacts-schema/pack-soundness.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { readIndex, resolveIndex, updateIndex } from './indexes.ts';

export type Revision = { revision: Hash; status: 'draft' | 'confirmed' | 'earlier'; pack: Pack };

type Origin = Pick<PackChange, 'base' | 'run'>;

const noted = (index: PackIndex, kind: PackChange['kind'], revision: Hash, origin?: Origin): PackIndex => ({
  ...index,
  history: [...index.history, { at: new Date().toISOString(), kind, revision, ...origin }],
});

export const revisionsIn = (index: PackIndex): Hash[] => [
  ...new Set(index.history.map(({ revision }) => revision)),
];

function latestIn({ name, draft, confirmed }: PackIndex): Hash {
  const latest = draft ?? confirmed;
  if (!latest) throw new UsageError(`"${name}" is recorded but not compiled. Run "reprise compile ${name}".`);
  return latest;
}

function findRevision(index: PackIndex, prefix: string): Hash {
  const [found, another] = revisionsIn(index).filter((hash) => hash.startsWith(prefix.toLowerCase()));
  if (found && !another && prefix.length >= 6) return found;
  throw new UsageError(
    `"${prefix}" does not name one revision of "${index.name}". Give 6 or more characters of a hash from "reprise show ${index.name}".`,
  );
}

async function load(store: Store, index: PackIndex, revision: Hash): Promise<Revision> {
  const status = revision === index.confirmed ? 'confirmed' : revision === index.draft ? 'draft' : 'earlier';
  return { revision, status, pack: await getArtifact(store, Pack, revision) };
}

/** The revision whose hash starts with `prefix`. Without one, the draft, or failing that the confirmed revision. */
export async function readRevision(store: Store, name: string, prefix?: string): Promise<Revision> {
  const index = await readIndex(store, name);
  return load(store, index, prefix === undefined ? latestIn(index) : findRevision(index, prefix));
}

/** The only revision that may run. */
export async function readConfirmed(store: Store, name: string): Promise<Revision> {
  const index = await readIndex(store, name);
  if (index.confirmed) return load(store, index, index.confirmed);
  throw new UsageError(
    `"${name}" is only a draft (${shortHash(latestIn(index))}). Review it with "reprise show ${name}", then run "reprise confirm ${name}".`,
  );
}

/** Safe to repeat. */
export async function addTrace(store: Store, name: string, trace: Hash): Promise<void> {
  await updateIndex(store, name, (index) => ({ ...index, traces: [...new Set([...index.traces, trace])] }));
}

/** Makes `pack` the draft under its name, and leaves what is confirmed alone. Safe to repeat. */
export async function addDraft(
  store: Store,
  pack: Pack,
  kind: Exclude<PackChange['kind'], 'confirmed' | 'rolled back'>,
  origin?: Origin,
): Promise<Revision> {
  const revision = await putArtifact(store, Pack, pack);
  const updated = await updateIndex(store, pack.name, (index) => {
    if (revision === (index.draft ?? index.confirmed)) return index;
    return noted(
      { ...index, draft: revision === index.confirmed ? undefined : revision },
      kind,
      revision,
      origin,
    );
  });
  return load(store, updated, revision);
}

async function checkRunnable(store: Store, revision: Hash): Promise<void> {
  const pack = await getArtifact(store, Pack, revision);
  if (pack.questions.length > 0) {
    const questions = pack.questions.map(({ id, text }) => `  ${id}: ${text}\n`).join('');
    throw new UsageError(
      `"${pack.name}" has open questions:\n${questions}Settle each with "reprise compile ${pack.name} --answer QUESTION=CHOICE", or with "reprise edit ${pack.name}", removing it from "questions".`,
    );
  }
  await Promise.all(picturesIn(pack).map((hash) => store.get(hash)));
}

function refuseStale({ name, history, confirmed }: PackIndex, revision: Hash): void {
  const base = history.findLast((change) => change.revision === revision && change.base)?.base;
  if (base === undefined || base === confirmed) return;
  throw new UsageError(
    `The draft of "${name}" was made from ${shortHash(base)}, which is no longer the confirmed revision, so confirming it would undo that change. Run the task or give the feedback again.`,
  );
}

/** `reviewed` starts the hash that the person saw, so that a draft made since is not approved in its place. */
export async function confirm(store: Store, name: string, reviewed?: string): Promise<Hash> {
  await resolveIndex(store, name);
  const updated = await updateIndex(store, name, async (index) => {
    const latest = latestIn(index);
    if (reviewed !== undefined && findRevision(index, reviewed) !== latest) {
      throw new UsageError(
        `The latest revision of "${name}" is ${shortHash(latest)}, not ${reviewed}. Review it with "reprise show ${name}".`,
      );
    }
    if (latest === index.confirmed) return index;
    refuseStale(index, latest);
    await checkRunnable(store, latest);
    const superseded = index.confirmed ? [...index.superseded, index.confirmed] : index.superseded;
    return noted({ ...index, draft: undefined, confirmed: latest, superseded }, 'confirmed', latest);
  });
  return latestIn(updated);
}

function previousIn(index: PackIndex): Hash {
  const revisions = revisionsIn(index);
  const beforeDraft = index.draft && (index.confirmed ?? revisions[revisions.indexOf(index.draft) - 1]);
  const previous = index.superseded.at(-1) ?? beforeDraft;
  if (!previous)
    throw new UsageError(
      `"${index.name}" has no earlier revision to return to. "reprise show ${index.name}" lists its history.`,
    );
  return previous;
}

/** A revision that was never confirmed comes back as the draft, so this approves nothing new. */
function returnedTo(index: PackIndex, revision: Hash): PackIndex {
  if (revision === index.confirmed) return { ...index, draft: undefined };
  if (!index.history.some((change) => change.kind === 'confirmed' && change.revision === revision)) {
    return { ...index, draft: revision };
  }
  const place = index.superseded.lastIndexOf(revision);
  const superseded =
    place >= 0 ? index.superseded.slice(0, place) : index.superseded.concat(index.confirmed ?? []);
  return {
    ...index,
    confirmed: revision,
    superseded,
    draft: index.draft === revision ? undefined : index.draft,
  };
}

export async function rollBack(store: Store, name: string, prefix?: string): Promise<Revision> {
  await resolveIndex(store, name);
  let revision = '';
  const updated = await updateIndex(store, name, (index) => {
    revision = prefix === undefined ? previousIn(index) : findRevision(index, prefix);
    return noted(returnedTo(index, revision), 'rolled back', revision);
  });
  return load(store, updated, revision);
}
