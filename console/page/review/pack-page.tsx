import { Play } from 'lucide-preact';
import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import { ask, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Tabs } from '../parts/choosing.tsx';
import { Header } from '../parts/layout.tsx';
import { Badge, Loaded, Notice, Progress } from '../parts/states.tsx';
import { RecordingTab } from '../teach/recording-tab.tsx';
import { ConfirmButton } from './confirm.tsx';
import { NotesTab } from './notes-tab.tsx';
import { ParametersTab } from './parameters-tab.tsx';
import type { Review } from './review.ts';
import { RevisionsTab } from './revisions-tab.tsx';
import { StepsTab } from './steps-tab.tsx';
import { SourceTab, VerifierTab } from './verifier-tab.tsx';

export type Place = { name: string; tab?: string; revision?: string };

const tabs = [
  ['steps', 'Steps', StepsTab],
  ['parameters', 'Parameters', ParametersTab],
  ['verifier', 'Verifier', VerifierTab],
  ['notes', 'Notes and narration', NotesTab],
  ['revisions', 'Revisions', RevisionsTab],
  ['source', 'YAML', SourceTab],
] as const;

function Pack({
  name,
  tab = 'steps',
  revision = '',
  index,
  shown,
  reload,
}: Place & ReplyOf<'pack'> & { reload: () => void }) {
  const task = useTask();
  function showLatest(at = tab): void {
    location.hash = `/packs/${name}/${at}`;
    reload();
  }
  const isLatest = shown?.revision === (index.draft ?? index.confirmed);
  const edit: Review['edit'] = (choose) =>
    task.start(async () => {
      const chosen = await choose();
      if (chosen && shown)
        await ask('revisePack', { name, base: shown.revision, edit: chosen }).then(() => showLatest());
    });
  const [current = 'recording', , Tab] = (shown && tabs.find(([id]) => id === tab)) ?? [];
  const beside = (
    <>
      <Badge word={shown?.status ?? 'recorded'} />
      {shown && <code class="muted">{shortHash(shown.revision)}</code>}
      <span class="muted clipped">{shown?.pack.instruction}</span>
    </>
  );
  return (
    <>
      <Header title={index.name} beside={beside}>
        {shown && !isLatest && <button onClick={() => showLatest()}>{t('Go to the latest')}</button>}
        {shown && (
          <a class="button" href={`#/teach/${name}`}>
            {t('Teach more')}
          </a>
        )}
        {shown && (
          <a class={index.draft ? 'button' : 'button primary'} href={`#/start/${name}`}>
            <Play /> {index.confirmed ? t('Run') : t('Plan')}
          </a>
        )}
        {shown?.status === 'draft' && <ConfirmButton shown={shown} task={task} onConfirmed={showLatest} />}
      </Header>
      <Tabs<string>
        tabs={[
          ...tabs.map(([id, title]) => shown && ([id, t(title)] as [string, string])),
          index.traces.length > 0 && ['recording', t('Recording')],
        ]}
        chosen={current}
        onChoose={(id) => (location.hash = `/packs/${name}/${id}/${revision}`)}
      >
        {task.busy && <Progress task={task} />}
      </Tabs>
      {task.error && <Notice tone="bad">{task.error}</Notice>}
      {shown?.pack.questions.map(({ text, choices }) => (
        <Notice tone="warn">
          {text}{' '}
          <a href={`#/packs/${name}/${choices.length > 0 ? 'recording' : 'source'}`}>
            {t('Settle this before confirming')}
          </a>
        </Notice>
      ))}
      {Tab && shown ? (
        <Tab {...shown} edit={isLatest ? edit : undefined} onChanged={showLatest} />
      ) : (
        <RecordingTab name={name} isCompiled={shown !== undefined} onCompiled={() => showLatest('steps')} />
      )}
    </>
  );
}

export function PackPage(place: Place) {
  const answer = useAnswer('pack', { name: place.name, revision: place.revision });
  return <Loaded answer={answer}>{(found) => <Pack {...place} {...found} reload={answer.reload} />}</Loaded>;
}
