import { useContext, useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Exchange, ModelCall } from '../../../artifacts-schema/model.ts';
import { dollars, span, t } from '../language.ts';
import { Frame } from './frame.tsx';
import { Sources } from './sources.ts';
import { Notice, Spinner } from './states.tsx';

function tidied(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), undefined, 2);
  } catch {
    return text;
  }
}

function ExchangeView({ hash }: { hash: string }) {
  const sources = useContext(Sources);
  const [found, setFound] = useState<Exchange | string>();
  useEffect(() => void sources.exchange(hash).catch(messageOf).then(setFound), [hash]);
  if (found === undefined) return <Spinner />;
  if (typeof found === 'string') return <Notice tone="bad">{found}</Notice>;
  const { request, reply } = found;
  return (
    <div class="pair">
      <div class="stack tight">
        <h3>{t('What the model saw')}</h3>
        {request.parts
          .toSorted((a, b) => Number('text' in a) - Number('text' in b))
          .map((part) =>
            'text' in part ? (
              <pre>{part.text}</pre>
            ) : (
              <Frame hash={part.image} label={t('What the model saw')} />
            ),
          )}
        <details>
          <summary>{t('Its instructions')}</summary>
          <pre>{request.system}</pre>
        </details>
      </div>
      <div class="stack tight">
        <h3>{t('What it said')}</h3>
        <pre>
          {[tidied(reply.text), ...reply.toolCalls.map((call) => JSON.stringify(call, undefined, 2))].join(
            '\n',
          )}
        </pre>
      </div>
    </div>
  );
}

function Call({ call, opened }: { call: ModelCall; opened: boolean }) {
  const { model, purpose, latencyMs, tokens, costUsd, failure, exchange } = call;
  const [open, setOpen] = useState(opened);
  const counted =
    tokens &&
    t('{input} tokens in, {output} out', {
      input: tokens.input + tokens.cacheRead + tokens.cacheWrite,
      output: tokens.output,
    });
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {[model, purpose, span(latencyMs), counted, dollars(costUsd), failure].filter(Boolean).join(' · ')}
      </summary>
      {open && exchange && <ExchangeView hash={exchange} />}
    </details>
  );
}

export const ModelCalls = ({ calls, opened = false }: { calls: ModelCall[]; opened?: boolean }) => (
  <div class="stack tight">
    {calls.map((call, index) => (
      <Call key={call.exchange ?? index} call={call} opened={opened} />
    ))}
  </div>
);
