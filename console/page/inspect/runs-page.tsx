import { useState } from 'preact/hooks';
import type { RunSummary } from '../../../artifacts-schema/operations/runs.ts';
import { useAnswer } from '../api.ts';
import { moment, span, t } from '../language.ts';
import { Counts } from '../parts/choosing.tsx';
import { Header, Pager, pageSize, Table, ValueList } from '../parts/layout.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';

const rowOf = ({ runId, name, outcome, values, requestedAt, durationMs, reason }: RunSummary) => [
  <a class="name" href={`#/runs/${runId}`}>
    {name}
  </a>,
  <Badge word={outcome} />,
  <span class="clipped">
    <ValueList values={values} />
  </span>,
  <time>{moment(requestedAt)}</time>,
  <time>{span(durationMs)}</time>,
  <span class="muted clipped" title={reason}>
    {reason}
  </span>,
];

export function RunsPage({ name }: { name?: string }) {
  const [view, setView] = useState<{ offset: number; outcome?: RunSummary['outcome'] }>({ offset: 0 });
  const answer = useAnswer('runs', { name, ...view, limit: pageSize }, () => 2000);
  const names = [...new Set([...(answer.value?.names ?? []), ...(name ? [name] : [])])];
  return (
    <>
      <Header title={t('Runs')}>
        <select
          aria-label={t('Pack')}
          value={name ?? ''}
          onChange={({ currentTarget: { value } }) => (location.hash = value ? `/runs/of/${value}` : '/runs')}
        >
          <option value="">{t('Every pack')}</option>
          {names.map((each) => (
            <option value={each}>{each}</option>
          ))}
        </select>
      </Header>
      <div class="page">
        <Loaded answer={answer}>
          {({ runs, total, counts }) =>
            total === 0 && !view.outcome ? (
              <Empty title={t('No runs yet')} href={`#/start/${name ?? ''}`} action={t('New run')}>
                {t('Each run keeps a picture of every step, and a receipt.')}
              </Empty>
            ) : (
              <>
                <div class="row">
                  <Counts
                    counts={counts}
                    chosen={view.outcome}
                    onChoose={(outcome) => setView({ outcome, offset: 0 })}
                  />
                  <Pager
                    offset={view.offset}
                    total={total}
                    onMove={(offset) => setView({ ...view, offset })}
                  />
                </div>
                <Table
                  head={[t('Pack'), t('Outcome'), t('Values'), t('Started'), t('Took'), t('Reason')]}
                  rows={runs.map(rowOf)}
                />
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
