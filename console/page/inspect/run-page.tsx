import { Download } from 'lucide-preact';
import { isSuccess } from '../../../artifacts-schema/outcome.ts';
import { ask, type ReplyOf, type Task, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { LiveView } from '../parts/desktop.tsx';
import { WorkflowLink } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { needsPerson, Steering } from '../run/steering.tsx';
import { UncertainRun } from '../run/uncertain.tsx';
import { Feedback } from './feedback.tsx';
import { RunView } from './run-view.tsx';

type Run = ReplyOf<'run'>;

function Approval({ run: { runId, entries, wait }, task }: { run: Run; task: Task }) {
  const events = entries.map(({ event }) => event);
  const given = events.flatMap((event) => (event.kind === 'approved' ? [event.approval] : []));
  const plan = events.findLast((event) => event.kind === 'consulted')?.plan;
  const { approval: hash, description } =
    plan?.steps.find(({ approval }) => approval && !given.includes(approval)) ?? {};
  return wait?.kind === 'approval' && hash ? (
    <div class="row decision">
      <button class="primary" onClick={() => task.start(() => ask('approve', { runId, hash }))}>
        {t('Approve')}
      </button>
      {description}
    </div>
  ) : null;
}

function Run({ run }: { run: Run }) {
  const { runId, name, request, receipt, wait } = run;
  const [task, stopping] = [useTask(), useTask()];
  const error = stopping.error ?? task.error;
  const actions = (
    <>
      {!receipt && (
        <Steering id={runId} isHeld={needsPerson(wait ? [wait] : [])} task={task} stopping={stopping} />
      )}
      {request.row && (
        <a class="button" href={`#/batches/${request.holder}`}>
          {t('Batch')}
        </a>
      )}
      {run.taught.transitions.length > 0 && (
        <a class="button" href={`#/packs/${name}/steps/${request.revision}`}>
          {t('Pack')}
        </a>
      )}
      <a class="button" href={`reports/${runId}`} download>
        <Download /> {t('Export')}
      </a>
      <WorkflowLink url={run.url} />
    </>
  );
  const notices = (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      {receipt?.agent?.learned && (
        <Notice tone="busy">
          {t('What the model worked out is kept as a draft.')}{' '}
          <a href={`#/packs/${name}/revisions/${receipt.agent.learned}`}>{t('Review it')}</a>
        </Notice>
      )}
      {receipt && !isSuccess(receipt.outcome) && <UncertainRun runId={runId} />}
    </>
  );
  return (
    <RunView
      {...{ run, actions, notices }}
      decision={<Approval run={run} task={task} />}
      live={!receipt && <LiveView of={{ desktop: request.desktop }} />}
      feedback={receipt && <Feedback runId={runId} />}
    />
  );
}

export const RunPage = ({ runId }: { runId: string }) => (
  <Loaded answer={useAnswer('run', { runId }, ({ receipt }) => !receipt && 300)}>
    {(run) => <Run run={run} />}
  </Loaded>
);
