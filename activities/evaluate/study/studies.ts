import type { Evaluation, Evaluations } from '../evaluations.ts';

export const studyIdOf = (name: string, manifest: string): string => `study-${name}-${manifest.slice(0, 8)}`;

/** It points at the study's latest manifest. Planning a changed study again makes another evaluation. */
export const studyName = (name: string): string => `studies/${name}`;

export async function findStudy(evaluations: Evaluations, name: string): Promise<Evaluation | undefined> {
  const manifest = await evaluations.store.resolve(studyName(name));
  return manifest ? evaluations.find(studyIdOf(name, manifest)) : undefined;
}
