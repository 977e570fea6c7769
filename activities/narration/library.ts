import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { Narration, transcriptOf } from '../../artifacts-schema/narration.ts';
import { readIndex, updateIndex } from '../library/indexes.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';

export type Recording = { name: string; trace: Hash };

export async function readNarration(store: Store, { name, trace }: Recording) {
  const hash = (await readIndex(store, name)).narrations?.[trace];
  return hash ? { hash, narration: await getArtifact(store, Narration, hash) } : undefined;
}

/** With no `narration`, removes it. */
export async function keepNarration(
  store: Store,
  { name, trace }: Recording,
  narration?: Narration,
): Promise<void> {
  const hash = narration && (await putArtifact(store, Narration, narration));
  await updateIndex(store, name, (index) => {
    const { [trace]: _, ...others } = index.narrations ?? {};
    return { ...index, narrations: hash ? { ...others, [trace]: hash } : others };
  });
}

/** Speech that was recorded is never left out in silence. */
export async function narrationToCompile(store: Store, recording: Recording): Promise<Hash | undefined> {
  const found = await readNarration(store, recording);
  if (!found || transcriptOf(found.narration)) return found?.hash;
  throw new UsageError(
    `The narration has no transcript yet. Run "reprise narration ${recording.name} --transcribe", or add --ignore-narration.`,
  );
}
