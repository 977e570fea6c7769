import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import { Pack } from '../../../artifacts-schema/pack.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { parametersIn, type Values } from '../../../artifacts-schema/template.ts';
import { Trace, type View } from '../../../artifacts-schema/trace.ts';
import { readIndex } from '../../library/indexes.ts';
import { readRevision } from '../../library/revisions.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { declare } from '../declared.ts';
import { Demonstration, type Scene } from '../demonstration.ts';

/** The recorder knows a password field by itself, but must be told the secrets that are typed in plain view. */
export function secretsToWithhold({ parameters, transitions }: Pack): string[] {
  return transitions
    .flatMap(({ action }) =>
      action.kind === 'type' && action.readBack !== 'masked' ? parametersIn(action.text) : [],
    )
    .filter((used) => parameters[used]?.type === 'secret');
}

/** The current revision, or the last one before `trace` was merged, so that compiling again does not merge it twice. */
export async function baseFor(store: Store, name: string, trace: Hash): Promise<Pack> {
  const { history } = await readIndex(store, name);
  const current = (await readRevision(store, name)).revision;
  for (const revision of [current, ...history.map((change) => change.revision).toReversed()]) {
    const pack = await getArtifact(store, Pack, revision);
    if (!pack.traces.includes(trace)) return pack;
  }
  throw new UsageError(`Every revision of "${name}" holds trace ${shortHash(trace)} already.`);
}

/** Says which further demonstrations were recorded since the pack's last one, and never compiled. */
export async function unmergedNotes(
  store: Store,
  { name, traces: merged }: Pack,
  trace: Hash,
): Promise<string[]> {
  const { traces } = await readIndex(store, name);
  const skipped = traces.slice(traces.indexOf(merged.at(-1) ?? '') + 1, traces.indexOf(trace));
  const read = await Promise.all(skipped.map((hash) => getArtifact(store, Trace, hash)));
  return skipped
    .filter((_, index) => read[index]?.extension)
    .map(shortHash)
    .map((hash) => `An earlier recording is not merged. To add it: reprise compile ${name} --trace ${hash}`);
}

export const examplesOf = ({ parameters }: Pack): Values =>
  Object.fromEntries(
    Object.entries(parameters).flatMap(([name, { example, default: usual }]) =>
      (example ?? usual) ? [[name, example ?? usual ?? '']] : [],
    ),
  );

/** The text of every name that a template can use, as it was first demonstrated. */
export const exampleTexts = (pack: Pack): Values =>
  Object.fromEntries(
    Object.entries(examplesOf(pack)).flatMap(([name, example]) =>
      Object.entries(declare(name, example, false).texts),
    ),
  );

export function scenesAround(demonstration: Demonstration, events: number[], next?: number[]) {
  const after = next ? demonstration.sceneBefore(Math.min(...next)) : demonstration.scenes.at(-1);
  return { before: demonstration.sceneBefore(Math.min(...events)), after };
}

/** What the screen showed around the pack's steps when they were demonstrated. */
export class EarlierSights {
  private readonly demonstrations = new Map<Hash, Promise<Demonstration>>();
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  async of(steps: Step[], moment: 'before' | 'after'): Promise<View[]> {
    const scenes = await Promise.all(steps.map((step) => this.scene(step, moment)));
    return scenes.flatMap((scene) => scene?.views ?? []);
  }

  private async scene({ source }: Step, moment: 'before' | 'after'): Promise<Scene | undefined> {
    if (!source) return undefined;
    const demonstration = await this.demonstration(source.trace);
    if (moment === 'before') return scenesAround(demonstration, source.events).before;
    const later = demonstration.scenes.filter(({ id }) => id > Math.max(...source.events));
    return later.find(({ views }) => views.some(({ frame }) => frame && frame === source.after)) ?? later[0];
  }

  private demonstration(hash: Hash): Promise<Demonstration> {
    const loading =
      this.demonstrations.get(hash) ??
      getArtifact(this.store, Trace, hash).then(
        (trace) => new Demonstration(this.store, trace),
        () => {
          throw new UsageError(
            `The new demonstration has to be compared with the first, and trace ${shortHash(hash)} is not in this home. Extend the pack where it was recorded.`,
          );
        },
      );
    this.demonstrations.set(hash, loading);
    return loading;
  }
}
