import { Download, Play } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { ask, type ReplyOf, type RequestOf, useAnswer, useTask } from '../api.ts';
import { dollars, span, t } from '../language.ts';
import { Counts, Tabs } from '../parts/choosing.tsx';
import { Header, Pager, pageSize, Table, WorkflowLink } from '../parts/layout.tsx';
import { Badge, Loaded, Notice } from '../parts/states.tsx';
import { Steering } from '../run/steering.tsx';
import { EpisodesBar } from './episodes-bar.tsx';
import type { Section } from './evaluations-page.tsx';
import { StudyReport, SuiteReport } from './reports.tsx';

type Shown = ReplyOf<'evaluation'>;
type View = Pick<RequestOf<'evaluation'>, 'offset' | 'verdict'>;
type Props = {
  section: Section;
  shown: Shown;
  view: View;
  onView: (view: View) => void;
  onChanged: () => void;
};

const isUnderWay = ({ status }: Shown) => status === 'running' || status === 'paused';

function Episodes({ section, shown: { id, counts, episodes, total }, view, onView }: Props) {
  const { scheduled: _, ...verdicts } = counts;
  const rows = episodes.map(({ number, case: name, condition, drift, repetition, result }) => [
    <a class="name" href={`#/${section}/${id}/${number}`}>
      {name}
    </a>,
    [condition, drift].filter(Boolean).join(' · '),
    repetition,
    <Badge word={result?.verdict ?? 'notRun'} />,
    <time>{span(result?.durationMs)}</time>,
    <span class="muted clipped" title={result?.reason}>
      {result?.reason}
    </span>,
  ]);
  return (
    <>
      <div class="row">
        <Counts
          counts={verdicts}
          chosen={view.verdict}
          onChoose={(verdict) => onView({ verdict, offset: 0 })}
        />
        <Pager offset={view.offset} total={total} onMove={(offset) => onView({ ...view, offset })} />
      </div>
      <Table
        head={[t('Case'), t('Condition'), t('Repetition'), t('Result'), t('Took'), t('Reason')]}
        rows={rows}
      />
    </>
  );
}

function Evaluation(props: Props) {
  const { id, kind, name, status, counts, note, spentUsd, capUsd, url } = props.shown;
  const [tab, setTab] = useState<'report' | 'episodes'>('report');
  const [task, stopping] = [useTask(), useTask()];
  const error = stopping.error ?? task.error;
  const Report = kind === 'suite' ? SuiteReport : StudyReport;
  return (
    <>
      <Header
        title={name}
        beside={
          <>
            <Badge word={status} /> <code class="muted clipped">{id}</code>
          </>
        }
      >
        {isUnderWay(props.shown) && (
          <Steering
            id={id}
            isHeld={status === 'paused' || note !== undefined}
            task={task}
            stopping={stopping}
          />
        )}
        {!isUnderWay(props.shown) && kind === 'study' && counts.notRun > 0 && (
          <button
            class="primary"
            onClick={() => task.start(() => ask('startStudy', { name: id }).then(props.onChanged))}
          >
            <Play /> {t('Run {count} episodes', { count: counts.notRun })}
          </button>
        )}
        {['report.html', 'episodes.csv'].map((file) => (
          <a class="button" href={`studies/${id}/${file}`} download>
            <Download /> {file}
          </a>
        ))}
        <WorkflowLink url={url} />
      </Header>
      {error && <Notice tone="bad">{error}</Notice>}
      {note && <Notice tone="warn">{note}</Notice>}
      <Tabs
        tabs={[
          ['report', t('Report')],
          ['episodes', t('Episodes')],
        ]}
        chosen={tab}
        onChoose={setTab}
      >
        {(spentUsd > 0 || capUsd !== undefined) &&
          [dollars(spentUsd), dollars(capUsd)].filter(Boolean).join(' / ')}
        <EpisodesBar counts={counts} />
      </Tabs>
      <div class="page">
        {tab === 'report' ? (
          <Report id={id} status={status} isLive={isUnderWay(props.shown)} />
        ) : (
          <Episodes {...props} />
        )}
      </div>
    </>
  );
}

export function EvaluationPage({ section, id }: { section: Section; id: string }) {
  const [view, setView] = useState<View>({ offset: 0 });
  // A study that has just been started is still "planned" for a moment.
  const answer = useAnswer(
    'evaluation',
    { id, ...view, limit: pageSize },
    ({ status }) => status !== 'finished' && 1500,
  );
  return (
    <Loaded answer={answer}>
      {(shown) => <Evaluation {...{ section, shown, view }} onView={setView} onChanged={answer.reload} />}
    </Loaded>
  );
}
