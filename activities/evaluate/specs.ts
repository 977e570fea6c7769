import type { EpisodeSpec, Player } from '../../artifacts-schema/episode.ts';
import { Task } from '../../artifacts-schema/task.ts';
import { putArtifact, type Store } from '../store/store.ts';

export const usualTimeoutSeconds = 600;

/** An episode of a task that begins in a fresh sandbox. */
export async function specOfTask(
  store: Store,
  task: Task,
  condition: string,
  player: Player,
): Promise<EpisodeSpec> {
  return {
    ...{ case: task.id, condition, family: task.variant?.family, player },
    ...{ instruction: task.instruction, parameters: task.parameters },
    task: await putArtifact(store, Task, task),
    resets: [{ type: 'sandbox' }],
    timeoutSeconds: usualTimeoutSeconds,
    frozen: [],
  };
}
