import type { Evaluation, Evaluations } from './evaluations.ts';

export async function writeOutputs(_: Evaluations, __: Evaluation): Promise<string | undefined> {
  return undefined;
}
