import { describeDoing } from '../../../artifacts-schema/pack-description.ts';
import type { RunEventOf } from '../../../artifacts-schema/run.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import type { Check } from '../../../artifacts-schema/verdict.ts';
import { span, t, term } from '../language.ts';
import { Figures } from '../parts/frame.tsx';
import { Facts, Table, ValueList } from '../parts/layout.tsx';
import { ModelCalls } from '../parts/model-calls.tsx';
import { Badge, Notice, toneOf } from '../parts/states.tsx';
import { guardFacts, lines } from '../parts/step-title.tsx';
import { type Moment, statusOf } from './timeline.ts';

function whyNotDone({ verdict }: RunEventOf<'step'>): string | undefined {
  if (verdict.status === 'done') return undefined;
  if (verdict.status === 'diverted') return `→ ${verdict.to}`;
  if (verdict.status !== 'interrupted') return verdict.reason;
  const { interruption } = verdict;
  return interruption.kind === 'obstacle' ? interruption.obstacle.message : interruption.message;
}

function StepView({ event, step }: { event: RunEventOf<'step'>; step?: Step }) {
  const { verdict, frames, report } = event;
  const { guard, timing, read, sent } = report;
  const why = whyNotDone(event);
  // With no guard passed there is no "before", and what helps is what the step was taught to find.
  const shots = guard
    ? [
        { label: t('Before'), hash: frames.before, outline: guard.area },
        { label: t('After'), hash: frames.after },
      ]
    : [
        { label: t('On the screen'), hash: frames.after },
        { label: t('In the demonstration'), hash: step?.source?.before },
      ];
  return (
    <>
      {why && (
        <Notice tone={toneOf(verdict.status)}>
          <b>{verdict.status === 'halted' && !guard ? t('The guard failed.') : `${term(verdict.status)}.`}</b>{' '}
          {why}
        </Notice>
      )}
      <Figures frames={shots} />
      <Facts
        facts={[
          [t('Does'), lines([describeDoing({ action: event.action })])],
          [t('Window'), guard?.window],
          [t('Found by'), guard && term(guard.by)],
          ...(step ? guardFacts(step) : []),
          [t('Input'), sent ? t('Sent') : t('None was sent')],
          [t('Read from the screen'), read && <ValueList values={read} />],
          [
            t('Took'),
            `${t('guard')} ${span(timing.guardMs)} · ${t('action')} ${span(timing.actionMs)} · ${t('effect')} ${span(timing.effectMs)}`,
          ],
          [t('Step'), <code>{`${event.step} #${event.visit}`}</code>],
        ]}
      />
    </>
  );
}

export const Checks = ({ checks }: { checks: Check[] }) =>
  checks.length > 0 ? (
    <Table
      head={[t('Result'), t('Check'), t('Reason')]}
      rows={checks.map(({ verdict, kind, reason }) => [<Badge word={verdict} />, kind, reason])}
    />
  ) : null;

function messageOf({ event }: Moment): string | undefined {
  if (event.kind === 'begun')
    return t('The first window was found, and the verifiers took their first look.');
  if (event.kind === 'committing') return t('This commit was asked for, and no answer has come.');
  if (event.kind === 'waiting') return event.wait.message;
  if (event.kind === 'judged') return event.judgement.reason;
  if (event.kind === 'called') return `${term(event.routine)}: ${event.entry}`;
  if (event.kind === 'consulted') return event.failure?.message ?? event.plan?.reason;
  return 'reason' in event ? event.reason : 'message' in event ? event.message : undefined;
}

export function MomentView({ moment }: { moment: Moment }) {
  const { event, step } = moment;
  if (event.kind === 'step') return <StepView event={event} step={step} />;
  return (
    <>
      {!(event.kind === 'judged' && event.judgement.checks.length > 0) && (
        <Notice tone={toneOf(statusOf(moment) ?? '')}>{messageOf(moment) ?? term(event.kind)}</Notice>
      )}
      {event.kind === 'judged' && <Checks checks={event.judgement.checks} />}
      {event.kind === 'consulted' && (
        <>
          <Facts
            facts={[
              [
                t('Plan'),
                event.plan?.steps.length
                  ? event.plan.steps.map(({ description }) => <div>{description}</div>)
                  : '',
              ],
            ]}
          />
          <ModelCalls calls={event.calls} opened />
        </>
      )}
    </>
  );
}
