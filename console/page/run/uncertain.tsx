import { ask, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Card, Table, ValueList } from '../parts/layout.tsx';
import { askChoice } from '../parts/questions.tsx';
import { Notice, Progress } from '../parts/states.tsx';

/** The runs that failed after a commit: all of them, or those of one batch or run. */
export function Uncertain({ of }: { of?: string }) {
  const { value = [], error, reload } = useAnswer('uncertain', {});
  const task = useTask();
  const entries = value.filter(
    ({ runId }) => of === undefined || runId === of || runId.startsWith(`${of}-row`),
  );
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (entries.length === 0) return null;
  const rows = entries.map(({ runId, name, row, values, reason }) => {
    async function settle(verdict: 'done' | 'redo'): Promise<void> {
      const title =
        verdict === 'done'
          ? t('It is there, so never enter it again?')
          : t('It is not there, so a batch may enter it again?');
      if (await askChoice(title, <ValueList values={values} />, [['yes', t('OK')]]))
        await ask('reconcile', { name, verdicts: { [runId]: verdict } }).then(reload);
    }
    return [
      <a class="name" href={`#/runs/${runId}`}>
        {row ? t('{name}, row {number}', { name, number: row.number }) : name}
      </a>,
      <ValueList values={values} />,
      reason,
      <span class="row end unbroken">
        <button onClick={() => task.start(() => settle('done'))}>{t('It is there')}</button>
        <button onClick={() => task.start(() => settle('redo'))}>{t('It is not there')}</button>
      </span>,
    ];
  });
  return (
    <Card title={t('To settle')}>
      <p class="muted">{t('Each may or may not have been saved. Look in the application, and say which.')}</p>
      <Table head={[t('Run'), t('Values'), t('Reason'), '']} rows={rows} />
      <Progress task={task} />
    </Card>
  );
}
