import { useState } from 'preact/hooks';
import type { LedgerEntry } from '../../../artifacts-schema/optimize/attempt.ts';
import { type RequestOf, useAnswer } from '../api.ts';
import { moment, points, t, term } from '../language.ts';
import { choosable, onArrows } from '../parts/choosing.tsx';
import { Facts, Table } from '../parts/layout.tsx';
import { Badge, Empty, Loaded, Notice, toneOf } from '../parts/states.tsx';
import { UnifiedDiff } from '../review/diff.tsx';

export const HarnessDiff = (request: RequestOf<'campaignDiff'>) => (
  <Loaded answer={useAnswer('campaignDiff', request)}>
    {(text) =>
      text.trim() ? <UnifiedDiff text={text} /> : <Notice tone="plain">{t('No edit has been kept.')}</Notice>
    }
  </Loaded>
);

/** A bar to the right of the middle for a gain, and to the left for a loss. `reach` fills one side. */
function Change({ delta, reach, tone }: { delta: number; reach: number; tone: string }) {
  const width = (50 * Math.abs(delta)) / reach;
  return (
    <i
      class={tone}
      title={points(delta)}
      style={{ marginLeft: `${delta < 0 ? 50 - width : 50}%`, width: `${width}%` }}
    />
  );
}

function Entry({ name, entry }: { name: string; entry: LedgerEntry }) {
  const { number, round, outcome, reason, proposal, candidate, gate, behaviour, repairs, rollouts, at } =
    entry;
  const judgements = behaviour.flatMap(({ statement, tasks }) =>
    tasks.map(({ verdict, task, summary }) => [<Badge word={verdict} />, statement, task, summary]),
  );
  return (
    <div class="page">
      <Notice tone={toneOf(outcome)}>
        <b>{term(outcome)}</b> {reason}
      </Notice>
      <Facts
        facts={[
          [t('Proposal'), proposal?.summary],
          [t('Predictions'), proposal?.predictions.map(({ statement }) => <div>{statement}</div>)],
          [t('Search'), gate && points(gate.searchDelta)],
          [t('Validation'), gate && points(gate.validationDelta)],
          [
            t('Sent back'),
            repairs.length > 0 && repairs.flat().map((fault) => <div>{fault.split('\n')[0]}</div>),
          ],
          [t('Round'), round],
          [t('Rollouts'), rollouts],
          [t('Ended'), moment(at)],
        ]}
      />
      {judgements.length > 0 && (
        <Table head={[t('Result'), t('Predictions'), t('Tasks'), t('Reason')]} rows={judgements} />
      )}
      {candidate && <HarnessDiff key={number} name={name} attempt={number} />}
    </div>
  );
}

export function Ledger({ name, ledger }: { name: string; ledger: LedgerEntry[] }) {
  const [number, setNumber] = useState<number>();
  const chosen = ledger.find((entry) => entry.number === number) ?? ledger.at(-1);
  if (!chosen) return <Empty title={t('No attempt has ended yet')} />;
  const deltas = ledger.flatMap(({ gate }) => (gate ? [gate.searchDelta, gate.validationDelta] : []));
  const reach = Math.max(0.01, ...deltas.map(Math.abs));
  return (
    <div class="split wide">
      <div>
        <div class="legend">
          <span>
            <i class="dot action" /> {t('Search')}
          </span>
          <span>
            <i class="dot model" /> {t('Validation')}
          </span>
          <span class="end">{t('Change in points, to ±{reach}', { reach: Math.round(100 * reach) })}</span>
        </div>
        <div class="list" role="listbox" aria-label={t('Ledger')} onKeyDown={onArrows}>
          {ledger.map((entry) => (
            <button {...choosable(entry === chosen, () => setNumber(entry.number))}>
              <b>{entry.number}</b> <Badge word={entry.outcome} />
              <span class="step-title">{entry.proposal?.summary ?? entry.reason}</span>
              <span class="changes end">
                {entry.gate && <Change delta={entry.gate.searchDelta} reach={reach} tone="action" />}
                {entry.gate && <Change delta={entry.gate.validationDelta} reach={reach} tone="model" />}
              </span>
            </button>
          ))}
        </div>
      </div>
      <Entry name={name} entry={chosen} />
    </div>
  );
}
