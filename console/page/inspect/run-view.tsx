import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isSuccess } from '../../../artifacts-schema/outcome.ts';
import type { Receipt } from '../../../artifacts-schema/receipt.ts';
import { literal } from '../../../artifacts-schema/template.ts';
import type { InspectedRun } from '../../../workers/client/runs.ts';
import { dollars, moment, span, t } from '../language.ts';
import { Tabs } from '../parts/choosing.tsx';
import { Facts, Header, ValueList } from '../parts/layout.tsx';
import { ModelCalls } from '../parts/model-calls.tsx';
import { Badge, Empty, Notice, toneOf } from '../parts/states.tsx';
import { Checks, MomentView } from './moment-view.tsx';
import { momentOfInterest, timelineOf } from './timeline.ts';
import { Filmstrip, Waterfall } from './waterfall.tsx';

const listed = (values: Record<string, string>) =>
  Object.keys(values).length > 0 && <ValueList values={values} />;

const ReceiptView = ({ receipt }: { receipt: Receipt }) => (
  <>
    <Facts
      facts={[
        [t('Outcome'), <Badge word={receipt.outcome} />],
        [t('Rehearsal'), receipt.rehearsal && t('It stopped before the first commit.')],
        [t('Values'), listed(receipt.values)],
        [t('Read from the screen'), listed(receipt.outputs)],
        [t('Started'), moment(receipt.startedAt)],
        [t('Took'), span(receipt.durationMs)],
        [t('Model calls'), receipt.modelCalls],
        [t('Cost'), dollars(receipt.agent?.costUsd)],
        [t('Desktop'), <code>{receipt.desktop}</code>],
        [t('Revision'), <code>{receipt.revision}</code>],
        [t('Log'), <code>{receipt.log}</code>],
      ]}
    />
    <Checks checks={receipt.checks} />
    {receipt.agent && <ModelCalls calls={receipt.agent.calls} />}
    <details>
      <summary>JSON</summary>
      <pre>{JSON.stringify(receipt, undefined, 2)}</pre>
    </details>
  </>
);

/** An exported run has none of these but `actions`. */
type Extras = {
  actions: ComponentChildren;
  /** What a person can do about the reason. */
  decision?: ComponentChildren;
  notices?: ComponentChildren;
  live?: ComponentChildren;
  feedback?: ComponentChildren;
};

export function RunView({ run, actions, decision, notices, live, feedback }: Extras & { run: InspectedRun }) {
  const { receipt } = run;
  const moments = useMemo(() => timelineOf(run), [run.entries.length]);
  const [picked, setPicked] = useState<{ id?: string; tab?: 'live' | 'step' | 'receipt' | 'feedback' }>({});
  const chosen =
    moments.find(({ id }) => id === picked.id) ??
    momentOfInterest(moments, receipt !== undefined && isSuccess(receipt.outcome));
  const tab = (picked.tab ?? 'live') === 'live' && !live ? 'step' : (picked.tab ?? 'live');
  const values = Object.fromEntries(
    Object.entries(run.values).map(([name, value]) => [name, literal(value)]),
  );
  const lists = { moments, values, chosen, onChoose: (id: string) => setPicked({ id, tab: 'step' }) };
  return (
    <>
      <Header
        title={run.name}
        beside={
          <>
            <Badge word={run.outcome} /> <code class="muted clipped">{run.runId}</code>
          </>
        }
      >
        {actions}
      </Header>
      {run.reason && (
        <Notice tone={toneOf(run.outcome)}>
          {run.reason}
          {decision}
        </Notice>
      )}
      {notices}
      <Filmstrip {...lists} />
      <div class="split wide">
        <Waterfall {...lists} />
        <div class="column">
          <Tabs
            tabs={[
              Boolean(live) && ['live', t('Live view')],
              ['step', t('Step')],
              receipt && ['receipt', t('Receipt')],
              Boolean(feedback) && ['feedback', t('Feedback')],
            ]}
            chosen={tab}
            onChoose={(next) => setPicked({ ...picked, tab: next })}
          />
          <div class="page">
            {tab === 'live' && live}
            {tab === 'step' && (chosen ? <MomentView moment={chosen} /> : <Empty title={t('No steps')} />)}
            {tab === 'receipt' && receipt && <ReceiptView receipt={receipt} />}
            {feedback && (
              <div class="stack" hidden={tab !== 'feedback'}>
                {feedback}
              </div>
            )}
          </div>
        </div>
      </div>
    </>
  );
}
