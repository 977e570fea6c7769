import { CircleDot } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { Lesson } from '../../../artifacts-schema/lessons.ts';
import { ask, type Options, type RequestOf, useTask } from '../api.ts';
import { VncButton } from '../desktops-page.tsx';
import { t } from '../language.ts';
import { lastTarget, LiveView, TargetField } from '../parts/desktop.tsx';
import { Check, Form, More, TextField } from '../parts/fields.tsx';
import { Card, Header } from '../parts/layout.tsx';
import { withSecrets } from '../parts/questions.tsx';
import { Notice, Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { preferences } from '../preferences.ts';
import { Declarations, declarationsOf, type Declared } from './declarations.tsx';
import { LessonField } from './lesson-field.tsx';
import { WindowPicker } from './window-picker.tsx';

const blank = {
  ...{ keepKey: 'F8', discardKey: 'F9', readKey: 'Pause' },
  name: '',
  instruction: '',
  watch: '',
  window: '',
  declared: [] as Declared[],
  narrate: false,
  extend: false,
  lesson: '' as Lesson | '',
};

function requestOf(draft: typeof blank & { target: string }): Omit<RequestOf<'record'>, 'secrets'> {
  const { name, target, instruction, watch, window, declared, narrate, extend } = draft;
  const { keepKey, discardKey, readKey } = draft;
  if (keepKey === discardKey) throw new Error(t('One key cannot both keep and discard. Choose two.'));
  return {
    ...{ name, target, keepKey, discardKey, readKey, ...declarationsOf(declared) },
    instruction: instruction || undefined,
    window: window || undefined,
    watch: extend ? [] : watch.split('\n').flatMap((path) => path.trim() || []),
    extension: extend ? { as: draft.lesson || undefined } : undefined,
    narrate: narrate ? preferences.language : undefined,
  };
}

type RecordingProps = Pick<RequestOf<'record'>, 'target' | 'reads' | 'keepKey' | 'discardKey' | 'readKey'> & {
  onEnd: () => void;
};

const Recording = ({ target, reads, onEnd, keepKey, discardKey, readKey }: RecordingProps) => (
  <Card>
    <h2 class="row recording" role="status">
      <CircleDot /> {t('Recording')}
    </h2>
    <p>
      {t('Do the task, then press {keepKey} on that desktop to keep it or {discardKey} to discard it.', {
        keepKey,
        discardKey,
      })}
    </p>
    {reads.length > 0 && (
      <p>
        {t('Point at {names} when it shows, and press {readKey}.', { readKey, names: reads.join(' → ') })}
      </p>
    )}
    {target !== 'local' && <LiveView of={{ target }} />}
    <button onClick={onEnd}>{t('Break off')}</button>
  </Card>
);

export function TeachPage({ name = '' }: { name?: string }) {
  const [draft, bind] = useDraft({ ...blank, name, extend: name !== '', target: lastTarget() });
  const [looked, setLooked] = useState<{ target: string; at: number }>();
  const [stage, setStage] = useState<'recording' | 'discarded'>();
  const task = useTask();
  // A recording that nobody can see must not go on.
  useEffect(() => task.cancel, []);

  async function record({ signal, onNews }: Options): Promise<void> {
    setStage(undefined);
    const request = requestOf({ ...draft, window: looked?.target === draft.target ? draft.window : '' });
    const options: Options = {
      signal,
      onNews: (news) => ('recording' in news ? setStage('recording') : onNews?.(news)),
    };
    const recorded = await withSecrets((secrets) => ask('record', { ...request, secrets }, options)).finally(
      () => setStage(undefined),
    );
    if (recorded?.trace) location.hash = `/packs/${draft.name.normalize()}/recording`;
    else if (recorded) setStage('discarded');
  }
  function look(): void {
    bind('window').onChange('');
    setLooked({ target: draft.target, at: Date.now() });
  }

  const form = (
    <Form onSubmit={() => task.start(record)}>
      <Card title={t('1. Where')}>
        <TargetField {...bind('target')} />
        <div class="row">
          <button type="button" onClick={look}>
            {t('Show its windows')}
          </button>
          <VncButton target={draft.target} />
        </div>
        {looked?.target === draft.target && (
          <WindowPicker key={looked.at} target={looked.target} {...bind('window')} />
        )}
      </Card>
      <Card title={t('2. What')}>
        <div class="grid">
          <TextField label={t('Name')} placeholder="enter-invoice" required {...bind('name')} />
          <TextField label={t('What the task is for')} {...bind('instruction')} />
        </div>
        <Declarations {...bind('declared')} />
        <TextField
          label={t('Where the application saves')}
          hint={t(
            'Files, folders or SQLite databases, one on each line. What changes there becomes the verifier.',
          )}
          rows={2}
          disabled={draft.extend}
          {...bind('watch')}
        />
        <Check label={t('Add to the pack of this name, as a branch or routine')} {...bind('extend')} />
        {draft.extend && <LessonField {...bind('lesson')} />}
      </Card>
      <Card title={t('3. Show it')}>
        <Check label={t('Narrate through the microphone')} {...bind('narrate')} />
        <More>
          <TextField label={t('Key that keeps')} required {...bind('keepKey')} />
          <TextField label={t('Key that discards')} required {...bind('discardKey')} />
          <TextField label={t('Key that reads')} required {...bind('readKey')} />
        </More>
        <button class="primary" disabled={task.busy}>
          <CircleDot /> {t('Record')}
        </button>
        <Progress task={task} />
        {stage === 'discarded' && <Notice tone="plain">{t('Nothing was kept.')}</Notice>}
      </Card>
    </Form>
  );
  return (
    <>
      <Header title={t('Teach')} />
      <div class="page narrow">
        {stage === 'recording' && !task.note ? <Recording {...requestOf(draft)} onEnd={task.cancel} /> : form}
      </div>
    </>
  );
}
