import { useState } from 'preact/hooks';
import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';
import { ask, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Tabs } from '../parts/choosing.tsx';
import { Form, Select, TextField } from '../parts/fields.tsx';
import { Card, Header } from '../parts/layout.tsx';
import { Empty, Loaded, Notice, Progress } from '../parts/states.tsx';
import { BatchForm } from './batch-form.tsx';
import { RunForm } from './run-form.tsx';

type Choice = { name?: string; values: Record<string, string> };
type Listed = ReplyOf<'packs'>[number];

/** It only fills the form in, so that a person sees what a sentence was taken to mean. */
function Sentence({ onRouted }: { onRouted: (choice: Choice) => void }) {
  const [instruction, setInstruction] = useState('');
  const task = useTask();
  return (
    <Form
      onSubmit={() =>
        task.start((options) =>
          ask('route', { id: newWorkflowId('route'), instruction, model: {} }, options).then(onRouted),
        )
      }
    >
      <div class="fields">
        <TextField
          label={t('Say it in one sentence')}
          value={instruction}
          onChange={setInstruction}
          required
        />
        <button>{t('Fill in the form')}</button>
      </div>
      <Progress task={task} />
    </Form>
  );
}

function Forms({ listed: { name, confirmed }, values }: { listed: Listed; values: Choice['values'] }) {
  const answer = useAnswer('pack', { name, revision: confirmed });
  const [tab, setTab] = useState<'one' | 'many'>('one');
  const canRun = confirmed !== undefined;
  return (
    <>
      {!canRun && (
        <Notice tone="warn">
          {t('This is only a draft, so it can be planned and not run.')}{' '}
          <a href={`#/packs/${name}`}>{t('Review it')}</a>
        </Notice>
      )}
      <Tabs
        tabs={[
          ['one', t('One run')],
          ['many', t('Spreadsheet')],
        ]}
        chosen={tab}
        onChoose={setTab}
      />
      <Loaded answer={answer}>
        {({ shown }) =>
          shown &&
          (tab === 'one' ? (
            <RunForm pack={shown.pack} canRun={canRun} given={values} />
          ) : (
            <BatchForm pack={shown.pack} canRun={canRun} />
          ))
        }
      </Loaded>
    </>
  );
}

function Start({ packs, name }: { packs: Listed[]; name?: string }) {
  const [choice, setChoice] = useState<Choice>({ name, values: {} });
  const listed =
    packs.find((pack) => pack.name === choice.name) ?? packs.find(({ confirmed }) => confirmed) ?? packs[0];
  if (!listed) return <Empty title={t('Nothing to run yet')} href="#/teach" action={t('Teach a task')} />;
  return (
    <>
      <Card>
        <Sentence onRouted={setChoice} />
      </Card>
      <Card>
        <Select
          label={t('Pack')}
          options={packs.map((pack) => [pack.name, pack.name] as const)}
          value={listed.name}
          onChange={(chosen) => setChoice({ name: chosen, values: {} })}
        />
        <Forms key={JSON.stringify(choice)} listed={listed} values={choice.values} />
      </Card>
    </>
  );
}

export const StartPage = ({ name }: { name?: string }) => (
  <>
    <Header title={t('New run')} />
    <div class="page narrow">
      <Loaded answer={useAnswer('packs', {})}>
        {(packs) => <Start name={name} packs={packs.filter(({ confirmed, draft }) => confirmed ?? draft)} />}
      </Loaded>
    </div>
  </>
);
