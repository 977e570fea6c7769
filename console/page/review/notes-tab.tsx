import type { ComponentChildren } from 'preact';
import { t, term } from '../language.ts';
import { Card, Table } from '../parts/layout.tsx';
import { ModelCalls } from '../parts/model-calls.tsx';
import { Badge } from '../parts/states.tsx';
import { lines } from '../parts/step-title.tsx';
import { Consequences } from './confirm.tsx';
import type { Review } from './review.ts';

const Listing = ({ title, head, rows }: { title: string; head: string[]; rows?: ComponentChildren[][] }) =>
  rows?.length ? (
    <Card title={title}>
      <Table head={head} rows={rows} />
    </Card>
  ) : null;

export function NotesTab({ pack }: Review) {
  const { notes, guidance, interpretation } = pack;
  const { instruction, episodes, uncertainties, narration, detours, calls } = interpretation ?? {};
  return (
    <div class="page">
      <Card title={t('What it can change')}>
        <Consequences pack={pack} />
      </Card>
      {notes.length > 0 && (
        <Card title={t('From the compiler')}>
          {notes.map((note) => (
            <p>{note}</p>
          ))}
        </Card>
      )}
      <Card title={t('The task, as a model understood it')}>
        {instruction ? (
          lines([instruction])
        ) : (
          <p class="muted">
            {t('It was compiled with no model, so there are no claims or doubts to review.')}
          </p>
        )}
        {calls && <ModelCalls calls={calls} />}
      </Card>
      <Listing
        title={t('Uncertain')}
        head={[t('Doubt'), t('Steps')]}
        rows={uncertainties?.map(({ doubt, steps }) => [doubt, steps.join(', ')])}
      />
      <Listing
        title={t('Claims in the narration')}
        head={[t('Result'), t('Claim'), t('Said'), t('Reason'), t('Steps')]}
        rows={narration?.claims.map(({ verdict, claim, quote, reason, steps }) => [
          <Badge word={verdict} />,
          claim,
          <q>{quote}</q>,
          reason,
          steps.join(', '),
        ])}
      />
      <Listing
        title={t('Stages')}
        head={[t('Name'), t('Before'), t('Intent'), t('After')]}
        rows={episodes?.map(({ name, preconditions, intents, effects }) => [
          name,
          lines(preconditions),
          lines(intents.map(({ intent, basis }) => `${intent} (${term(basis)})`)),
          lines(effects),
        ])}
      />
      <Listing
        title={t('Detours, which were not demonstrated')}
        head={[t('When'), t('Advice'), t('Steps')]}
        rows={detours?.map(({ when, advice, from, to }) => [
          lines([when]),
          lines([advice]),
          `${from} → ${to}`,
        ])}
      />
      {guidance && (
        <Card title={t('Guidance for a model')}>
          <p>{guidance.summary}</p>
          <Table
            head={[t('Scope'), t('When'), t('Prefer'), t('Avoid')]}
            rows={guidance.rules.map(({ scope, when, prefer, avoid }) => [
              scope.id ?? term(scope.kind),
              when,
              prefer,
              avoid,
            ])}
          />
        </Card>
      )}
    </div>
  );
}
