import { useState } from 'preact/hooks';
import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import { ask, useTask } from '../api.ts';
import { moment, t, term } from '../language.ts';
import { choosable, onArrows } from '../parts/choosing.tsx';
import { Select } from '../parts/fields.tsx';
import { askChoice } from '../parts/questions.tsx';
import { Badge, Notice, Progress } from '../parts/states.tsx';
import { Diff } from './diff.tsx';
import type { Review } from './review.ts';

export function RevisionsTab({
  pack: { name },
  history,
  revision,
  draft,
  confirmed,
  onChanged,
}: Review & { onChanged: () => void }) {
  const made = history.filter(
    (change, index) => history.findIndex((other) => other.revision === change.revision) === index,
  );
  const [{ to = revision, against }, setView] = useState<{ to?: string; against?: string }>({});
  const task = useTask();
  const earlier = made[made.findIndex((change) => change.revision === to) - 1]?.revision;
  const from = against ?? (to === draft ? (confirmed ?? earlier) : earlier);
  async function rollBack(): Promise<void> {
    const body = <p>{t('If it was ever confirmed, runs use it at once. Otherwise it becomes the draft.')}</p>;
    if (await askChoice(t('Return to this revision'), body, [['yes', t('OK')]]))
      await ask('rollBack', { name, revision: to }).then(() => onChanged());
  }
  return (
    <div class="split">
      <div class="list" role="listbox" aria-label={t('Revisions')} onKeyDown={onArrows}>
        {made.toReversed().map(({ revision: each, kind, at }) => (
          <button {...choosable(each === to, () => setView({ to: each }))}>
            <code>{shortHash(each)}</code> {term(kind)}
            {each === draft && <Badge word="draft" />}
            {each === confirmed && <Badge word="confirmed" />}
            <small class="end">{moment(at)}</small>
          </button>
        ))}
      </div>
      <div class="page">
        <div class="fields">
          <Select
            label={t('Compared with')}
            options={made
              .toReversed()
              .map(
                (change) =>
                  [change.revision, `${shortHash(change.revision)} · ${term(change.kind)}`] as const,
              )}
            value={from ?? to}
            onChange={(chosen) => setView({ to, against: chosen })}
          />
          <a class="button" href={`#/packs/${name}/steps/${to}`}>
            {t('Open')}
          </a>
          <button disabled={to === (draft ?? confirmed)} onClick={() => task.start(rollBack)}>
            {t('Return to this revision')}
          </button>
        </div>
        <Progress task={task} />
        {from ? (
          <Diff name={name} from={from} to={to} />
        ) : (
          <Notice tone="plain">{t('This is the first revision.')}</Notice>
        )}
      </div>
    </div>
  );
}
