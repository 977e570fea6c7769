import { Play, Square } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Comparison, FinalReport } from '../../../artifacts-schema/optimize/campaign.ts';
import { ask, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { dollars, percent, points, t } from '../language.ts';
import { Tabs } from '../parts/choosing.tsx';
import { Header, Table, ValueList, WorkflowLink } from '../parts/layout.tsx';
import { Badge, Empty, Loaded, Notice } from '../parts/states.tsx';
import { HarnessDiff, Ledger } from './ledger.tsx';

type Shown = ReplyOf<'campaign'>;

function TestReport({ test, silentWrong, domains }: FinalReport) {
  const cell = ({ estimate, interval }: Comparison['final'], write: (share: number) => string) => (
    <>
      {estimate !== null && write(estimate)}{' '}
      <span class="muted">({interval?.map(write).join(' – ') ?? t('no interval')})</span>
    </>
  );
  const compared = [[t('All'), test], ...Object.entries(domains), [t('Silent wrong'), silentWrong]] as const;
  return (
    <Table
      head={[t('With 95% intervals'), t('Families'), t('Baseline'), t('Final'), t('Difference')]}
      rows={compared.map(([name, { baseline, final, delta }]) => [
        <b>{name}</b>,
        delta.clusters,
        cell(baseline, percent),
        cell(final, percent),
        cell(delta, points),
      ])}
    />
  );
}

const Leads = ({ queue }: Shown) =>
  queue.length === 0 ? (
    <Empty title={t('No leads')} />
  ) : (
    <Table
      head={[t('Name'), t('Kind'), t('What is wrong'), t('Prefer'), t('Tasks')]}
      rows={queue.map(({ label, category, mechanism, target, tasks }) => [
        <b>{label}</b>,
        <code>{category}</code>,
        mechanism,
        target,
        tasks.join(', '),
      ])}
    />
  );

const figuresOf = ({ round, rounds, scores, rollouts, progress, modelCalls, costUsd }: Shown) => ({
  [t('Round')]: `${Math.min(round, rounds)} / ${rounds}`,
  ...(scores && { [t('Search')]: percent(scores.search), [t('Validation')]: percent(scores.validation) }),
  [t('Rollouts')]: progress ? `${rollouts} + ${progress.done} / ${progress.scheduled}` : String(rollouts),
  [t('Model calls')]: `${modelCalls} ${dollars(costUsd)}`,
});

function Campaign({ shown, reload }: { shown: Shown; reload: () => void }) {
  const { name, phase, next, trouble, workflowId, report, harness, url } = shown;
  const [tab, setTab] = useState<'ledger' | 'leads' | 'harness' | 'test'>('ledger');
  const task = useTask();
  const steer = () =>
    task.start(() =>
      (workflowId ? ask('stop', { id: workflowId }) : ask('startCampaign', { name })).then(reload),
    );
  return (
    <>
      <Header
        title={name}
        beside={
          <>
            <Badge word={phase} />{' '}
            <span class="clipped">
              <ValueList values={figuresOf(shown)} />
            </span>
          </>
        }
      >
        {phase !== 'stopped' && phase !== 'finished' && (
          <button class={workflowId ? 'danger' : 'primary'} onClick={steer}>
            {workflowId ? <Square /> : <Play />} {workflowId ? t('Stop') : t('Run')}
          </button>
        )}
        <WorkflowLink url={url} />
      </Header>
      {task.error && <Notice tone="bad">{task.error}</Notice>}
      {trouble && <Notice tone="warn">{trouble}</Notice>}
      <Notice tone="plain">{next}</Notice>
      <Tabs
        tabs={[
          ['ledger', t('Ledger')],
          ['leads', t('Leads')],
          ['harness', t('Edits kept')],
          report && ['test', t('Test')],
        ]}
        chosen={tab}
        onChoose={setTab}
      />
      {tab === 'ledger' ? (
        <Ledger name={name} ledger={shown.ledger} />
      ) : (
        <div class="page">
          {tab === 'leads' && <Leads {...shown} />}
          {tab === 'harness' && <HarnessDiff key={harness} name={name} />}
          {tab === 'test' && report && <TestReport {...report} />}
        </div>
      )}
    </>
  );
}

export function CampaignPage({ name }: { name: string }) {
  const answer = useAnswer('campaign', { name }, ({ phase }) => phase !== 'finished' && 1500);
  return <Loaded answer={answer}>{(shown) => <Campaign shown={shown} reload={answer.reload} />}</Loaded>;
}
