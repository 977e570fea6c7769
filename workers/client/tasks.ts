import { loadTasks } from '../../activities/tasks/load.ts';
import { lacksOf } from '../../activities/tasks/support.ts';

/** Reads task files, and runs nothing. */
export async function checkTasks(path: string) {
  const { tasks, skipped } = await loadTasks(path);
  const checked = tasks.map((task) => {
    const { id, domain, file, variant } = task;
    return { task: { id, domain, file, variant }, lacks: lacksOf(task) };
  });
  return {
    supported: checked.filter(({ lacks }) => lacks.length === 0).map(({ task }) => task),
    unsupported: checked
      .filter(({ lacks }) => lacks.length > 0)
      .map(({ task, lacks }) => ({ ...task, lacks })),
    skipped,
  };
}
