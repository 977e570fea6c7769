import type { Pack } from '../../artifacts-schema/pack.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { readIndex } from '../library/indexes.ts';
import { getArtifact, type Store } from '../store/store.ts';
import type { Entered } from './earlier-entries.ts';

/** A demonstration enters its values for real. Those of an imported pack were entered somewhere else. */
export async function demonstrationsOf(store: Store, pack: Pack): Promise<Entered[]> {
  const examples = Object.entries(pack.parameters).flatMap(([name, { example }]) =>
    example === undefined ? [] : [[name, example] as const],
  );
  const entered: Entered[] = [];
  for (const hash of (await readIndex(store, pack.name)).traces) {
    const { parameters, interrupted, recordedAt } = await getArtifact(store, Trace, hash);
    const compiled = pack.traces.includes(hash);
    const values = { ...Object.fromEntries(compiled ? examples : []), ...parameters };
    if (compiled || !interrupted) entered.push({ state: 'entered', values, outputs: {}, at: recordedAt });
  }
  return entered;
}
