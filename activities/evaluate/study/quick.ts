import { UsageError } from '../../../artifacts-schema/errors.ts';
import { Mode } from '../../../artifacts-schema/study/spec.ts';
import { loadTask } from '../../tasks/load.ts';

export type Quick = { name: string; task: string; pack?: string; conditions?: string[] };

const usual = ['baseline', 'trace', 'compiled', 'model_free'];
const modes = Mode.exclude(['external', 'mismatched_trace']).options;

function conditionNamed(id: string) {
  const mode = /^feedback_r[1-9]\d?$/.test(id) ? 'feedback' : id === 'auto_compiled' ? 'compiled' : id;
  if (modes.some((known) => known === mode)) return { id, runtime_mode: mode };
  throw new UsageError(
    `"${id}" is not a condition. Choose from: ${modes.join(', ')}, auto_compiled, feedback_rN.`,
  );
}

/** The spec of a one-task ablation, which is then planned and run as any other. */
export async function quickSpec({ name, task, pack, conditions = usual }: Quick): Promise<object> {
  const { id } = await loadTask(task);
  return {
    ...{ study_id: name, title: `Ablation on ${id}`, repetitions: 3 },
    conditions: [...new Set(conditions.map((given) => given.trim()))].map(conditionNamed),
    tasks: [
      {
        id:
          id
            .replace(/[^\p{L}\p{N}._-]+/gu, '-')
            .replace(/^[._-]+/, '')
            .slice(0, 100) || 'task',
        task,
        pack,
      },
    ],
  };
}
