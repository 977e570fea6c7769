import { useState } from 'preact/hooks';
import { startOf } from '../../../artifacts-schema/workflow-id.ts';
import { useAnswer } from '../api.ts';
import { moment, t } from '../language.ts';
import { Header, Pager, pageSize, Table } from '../parts/layout.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';
import { Uncertain } from './uncertain.tsx';

export function BatchesPage() {
  const [offset, setOffset] = useState(0);
  const answer = useAnswer('batches', { offset, limit: pageSize }, () => 3000);
  return (
    <>
      <Header title={t('Batches')} />
      <div class="page">
        <Uncertain />
        <Loaded answer={answer}>
          {({ batches, total }) =>
            total === 0 ? (
              <Empty title={t('No batches yet')} href="#/start" action={t('New run')}>
                {t('Upload a spreadsheet, and a pack runs once for each row.')}
              </Empty>
            ) : (
              <>
                <Table
                  head={[t('Pack'), t('Status'), t('Rows'), t('Started'), t('Results')]}
                  rows={batches.map(({ batchId, name, status, rows, out }) => [
                    <a class="name" href={`#/batches/${batchId}`}>
                      {name}
                    </a>,
                    <Badge word={status === 'open' ? 'running' : status} />,
                    rows,
                    moment(startOf(batchId)),
                    out.split(/[\\/]/).at(-1),
                  ])}
                />
                <Pager offset={offset} total={total} onMove={setOffset} />
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
