import { Pause, Play, Square } from 'lucide-preact';
import type { Wait } from '../../../artifacts-schema/run.ts';
import { ask, type Task } from '../api.ts';
import { t } from '../language.ts';
import { withSecrets } from '../parts/questions.tsx';

type Props = { id: string; isHeld: boolean; task: Task; stopping: Task };

export const needsPerson = (waits: Wait[]): boolean =>
  waits.some(({ kind }) => kind === 'person' || kind === 'secret');

/** `id` is that of a run, a batch or an evaluation. Stopping has a task of its own, so that it never waits for a pause. */
export function Steering({ id, isHeld, task, stopping }: Props) {
  async function pause(): Promise<void> {
    const { paused } = await ask('pause', { id });
    if (paused.length === 0)
      throw new Error(t('It is not driving a desktop here, so there is nothing to pause.'));
  }
  const resume = () => withSecrets((secrets) => ask('resume', { id, secrets }));
  return (
    <>
      <button class={isHeld ? 'primary' : ''} onClick={() => task.start(isHeld ? resume : pause)}>
        {isHeld ? <Play /> : <Pause />} {isHeld ? t('Resume') : t('Pause')}
      </button>
      <button class="danger" onClick={() => stopping.start(() => ask('stop', { id }))}>
        <Square /> {t('Stop')}
      </button>
    </>
  );
}
