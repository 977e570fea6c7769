import { sum } from 'd3-array';
import type { HumanCost, StudyManifest } from '../../../artifacts-schema/study/manifest.ts';

type Tasks = StudyManifest['tasks'];

/** Each piece of work once, however many tasks and conditions rest on it. */
export function humanCostsIn(tasks: Tasks, condition?: string): HumanCost[] {
  const arms = tasks
    .flatMap((task) => task.arms)
    .filter((arm) => arm.condition === (condition ?? arm.condition));
  const costs = arms.flatMap(({ humanCosts }) => humanCosts);
  return [...new Map(costs.map((cost) => [`${cost.activity} ${cost.artifact}`, cost])).values()];
}

/** Null unless every part was measured. */
export function humanSecondsOf(tasks: Tasks, condition: string): number | null {
  const costs = humanCostsIn(tasks, condition).filter(({ overlaps }) => !overlaps);
  return costs.some(({ seconds }) => seconds === null) ? null : sum(costs, ({ seconds }) => seconds);
}
