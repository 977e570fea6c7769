import { useState } from 'preact/hooks';
import { ask, type ReplyOf, type Task, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Card, Pager, pageSize, Table, ValueList } from '../parts/layout.tsx';
import { askChoice } from '../parts/questions.tsx';
import { Notice, Progress } from '../parts/states.tsx';

type Entry = ReplyOf<'uncertain'>[number];

function Verdicts({
  entry: { runId, name, values },
  task,
  onSettled,
}: {
  entry: Entry;
  task: Task;
  onSettled: () => void;
}) {
  async function settle(verdict: 'done' | 'redo'): Promise<void> {
    const title =
      verdict === 'done'
        ? t('It is there, so never enter it again?')
        : t('It is not there, so a batch may enter it again?');
    if (await askChoice(title, <ValueList values={values} />, [['yes', t('OK')]]))
      await ask('reconcile', { name, verdicts: { [runId]: verdict } }).then(onSettled);
  }
  return (
    <span class="row end unbroken">
      <button onClick={() => task.start(() => settle('done'))}>{t('It is there')}</button>
      <button onClick={() => task.start(() => settle('redo'))}>{t('It is not there')}</button>
    </span>
  );
}

export function UncertainRun({ runId }: { runId: string }) {
  const { value: [entry] = [], error, reload } = useAnswer('uncertain', { of: runId });
  const task = useTask();
  if (error) return <Notice tone="bad">{error}</Notice>;
  return entry ? (
    <>
      <div class="row bar">
        <b>{t('Was it saved? Look in the application.')}</b> <ValueList values={entry.values} />
        <Verdicts entry={entry} task={task} onSettled={reload} />
      </div>
      {task.error && <Notice tone="bad">{task.error}</Notice>}
    </>
  ) : null;
}

/** The runs that failed after a commit: all of them, or those of one batch. */
export function Uncertain({ of }: { of?: string }) {
  const { value: entries = [], error, reload } = useAnswer('uncertain', { of });
  const [wanted, setOffset] = useState(0);
  const task = useTask();
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (entries.length === 0) return null;
  const offset = wanted < entries.length ? wanted : 0;
  const rowOf = (entry: Entry) => [
    <a class="name" href={`#/runs/${entry.runId}`}>
      {entry.row ? t('{name}, row {number}', { name: entry.name, number: entry.row.number }) : entry.name}
    </a>,
    <ValueList values={entry.values} />,
    entry.reason,
    <Verdicts entry={entry} task={task} onSettled={reload} />,
  ];
  return (
    <Card title={t('To settle')}>
      <p class="muted">{t('Each may or may not have been saved. Look in the application, and say which.')}</p>
      <Table
        head={[t('Run'), t('Values'), t('Reason'), '']}
        rows={entries.slice(offset, offset + pageSize).map(rowOf)}
      />
      <Pager offset={offset} total={entries.length} onMove={setOffset} />
      <Progress task={task} />
    </Card>
  );
}
