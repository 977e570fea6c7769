import { Download } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { RowOutcome } from '../../../artifacts-schema/batch.ts';
import { type ReplyOf, useAnswer, useTask } from '../api.ts';
import { span, t } from '../language.ts';
import { Counts } from '../parts/choosing.tsx';
import { LiveView } from '../parts/desktop.tsx';
import { Header, Pager, pageSize, Table, ValueList, WorkflowLink } from '../parts/layout.tsx';
import { Badge, Loaded, Notice } from '../parts/states.tsx';
import { needsPerson, Steering } from './steering.tsx';
import { Uncertain } from './uncertain.tsx';

type View = { offset: number; outcome?: RowOutcome };

const rowOf = ({ number, cells, outcome, reason, runId, outputs }: ReplyOf<'batch'>['rows'][number]) => [
  runId ? <a href={`#/runs/${runId}`}>{number}</a> : number,
  <Badge word={outcome === 'pending' && runId ? 'running' : outcome} />,
  ...cells.map((cell) => <bdi>{cell}</bdi>),
  <>
    <ValueList values={outputs} />
    <span class="muted clipped" title={reason}>
      {reason}
    </span>
  </>,
];

function Batch({
  batch,
  view,
  onView,
}: {
  batch: ReplyOf<'batch'>;
  view: View;
  onView: (view: View) => void;
}) {
  const { batchId, status, counts, waits, ended, toEnter, remainingMs } = batch;
  const [task, stopping] = [useTask(), useTask()];
  const isOpen = status === 'open';
  const error = stopping.error ?? task.error;
  return (
    <>
      <Header
        title={batch.name}
        beside={
          <>
            <Badge word={isOpen ? (waits.length > 0 ? 'waiting' : 'running') : status} />{' '}
            <code class="muted clipped">{batchId}</code>
          </>
        }
      >
        {isOpen && <Steering id={batchId} isHeld={needsPerson(waits)} task={task} stopping={stopping} />}
        <a class="button" href={`results/${batchId}`} download>
          <Download /> {t('Results')}
        </a>
        <WorkflowLink url={batch.url} />
      </Header>
      <div class="page">
        {error && <Notice tone="bad">{error}</Notice>}
        {isOpen && waits.map(({ message }) => <Notice tone="warn">{message}</Notice>)}
        <div class="row unbroken">
          <progress aria-label={t('Rows')} value={toEnter ? ended : 1} max={toEnter || 1} />
          <span>{t('{ended} of {toEnter} rows', { ended, toEnter })}</span>
          {isOpen && remainingMs ? (
            <span class="muted">{t('about {time} left', { time: span(remainingMs) })}</span>
          ) : null}
        </div>
        {isOpen && (
          <div class="pair small">
            {batch.desktops.map((desktop) => (
              <LiveView key={desktop} of={{ desktop }} />
            ))}
          </div>
        )}
        <Uncertain key={counts.reconciliation_required + counts.failed_execution} of={batchId} />
        <Counts
          counts={counts}
          chosen={view.outcome}
          onChoose={(outcome) => onView({ outcome, offset: 0 })}
        />
        <Table head={[t('Row'), t('Outcome'), ...batch.header, t('Reason')]} rows={batch.rows.map(rowOf)} />
        <Pager offset={view.offset} total={batch.total} onMove={(offset) => onView({ ...view, offset })} />
      </div>
    </>
  );
}

export function BatchPage({ batchId }: { batchId: string }) {
  const [view, setView] = useState<View>({ offset: 0 });
  // A stopped batch's last row gets its receipt a little later.
  const isMoving = ({ status, rows }: ReplyOf<'batch'>) =>
    status === 'open' || rows.some(({ outcome, runId }) => outcome === 'pending' && runId);
  const answer = useAnswer('batch', { batchId, ...view, limit: pageSize }, (batch) => isMoving(batch) && 500);
  return <Loaded answer={answer}>{(batch) => <Batch batch={batch} view={view} onView={setView} />}</Loaded>;
}
