import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { Label } from '../../../artifacts-schema/spec-parts.ts';
import type { Store } from '../../store/store.ts';
import type { Evaluation, Evaluations } from '../evaluations.ts';

export const studyIdOf = (name: string, manifest: string): string =>
  `study-${name.replace(/[^\w-]+/g, '-').slice(0, 60)}-${manifest.slice(0, 8)}`;

/** It points at the study's latest manifest. Planning a changed study again makes another evaluation. */
export const studyName = (name: string): string => `studies/${name}`;

const latestManifest = async (store: Store, name: string): Promise<Hash | undefined> =>
  Label.safeParse(name).success ? store.resolve(studyName(name)) : undefined;

/** `name` is an evaluation's id, or a study's name. */
export async function findStudy(evaluations: Evaluations, name: string): Promise<Evaluation | undefined> {
  const manifest = await latestManifest(evaluations.store, name);
  return (
    (await evaluations.find(name)) ?? (manifest ? evaluations.find(studyIdOf(name, manifest)) : undefined)
  );
}

export async function readStudy(evaluations: Evaluations, name: string): Promise<Evaluation> {
  const found = await findStudy(evaluations, name);
  if (found) return found;
  throw new UsageError(
    (await latestManifest(evaluations.store, name))
      ? `The latest plan of "${name}" has blockers, so it has no episodes. Close those in its readiness.md and plan it again, or plan a part of it with --only.`
      : `There is no study "${name}". See "reprise study list", or plan it with "reprise study plan".`,
  );
}
