import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { Task } from '../../../artifacts-schema/task.ts';
import { getArtifact } from '../../store/store.ts';
import { evaluateTask } from '../../tasks/evaluate.ts';
import { setUpTask } from '../../tasks/set-up.ts';
import type { Sitting } from './sitting.ts';

async function visit(sitting: Sitting, hash: Hash) {
  const site = await (await sitting.ground()).site(sitting.spec.drift?.environment);
  return [await getArtifact(sitting.lab.records.store, Task, hash), site] as const;
}

export async function setUpEpisode(sitting: Sitting, task: Hash): Promise<string> {
  const { applicationMs, startScore, warnings } = await setUpTask(...(await visit(sitting, task)));
  sitting.jot({ phases: { setUpMs: applicationMs } });
  const start = startScore === undefined ? '' : `, and scores ${startScore} before anything is done`;
  return [`The task is set up${start}.`, ...warnings].join(' ');
}

export async function scoreTask(sitting: Sitting, task: Hash, gaveUp: boolean) {
  const { score, checks } = await evaluateTask(...(await visit(sitting, task)), { gaveUp });
  const last = score < 1 && checks.at(-1);
  return {
    score,
    reason: `The evaluator gave ${score}${last ? `: ${last.metric} found ${last.found}` : ''}.`,
  };
}
