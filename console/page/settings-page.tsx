import { useState } from 'preact/hooks';
import { ask, type ReplyOf, useAnswer, useTask } from './api.ts';
import { t } from './language.ts';
import { Form, TextField } from './parts/fields.tsx';
import { Card, Header, Table } from './parts/layout.tsx';
import { askText } from './parts/questions.tsx';
import { Badge, Loaded, Notice, Progress } from './parts/states.tsx';

const roles = [
  ['COMPILE', 'Compiling and feedback'],
  ['RUN', 'Goals and sentences'],
  ['RECOVERY', 'Recovery when a guard fails'],
  ['STRONG', 'When those fail'],
] as const;

const addresses = {
  openai: 'OPENAI_BASE_URL',
  anthropic: 'ANTHROPIC_BASE_URL',
  google: 'GOOGLE_GEMINI_BASE_URL',
};

const places = {
  keyring: 'In the OS keyring',
  memory: 'In memory until the console stops, as there is no keyring',
  environment: 'In the environment',
  none: 'No key',
} as const;

function Settings({ settings, onSaved }: { settings: ReplyOf<'modelSettings'>; onSaved: () => void }) {
  const [changes, setChanges] = useState<Record<string, string>>();
  const [saved, setSaved] = useState(false);
  const task = useTask();
  const bind = (name: string) => ({
    value: changes?.[name] ?? settings[name]?.value ?? '',
    onChange(value: string) {
      setSaved(false);
      setChanges({ ...changes, [name]: value.trim() });
    },
    disabled: settings[name]?.fixed,
    hint: settings[name]?.fixed ? t('Set by {name} in the environment.', { name }) : undefined,
  });
  const save = () =>
    task.start(async () => {
      await ask('saveModelSettings', changes ?? {});
      setSaved(true);
      onSaved();
    });
  return (
    <Form onSubmit={save}>
      <p class="muted">
        {t('No model is needed to teach or run a task. With none named, nothing leaves this machine.')}
      </p>
      {roles.map(([role, title]) => (
        <div class="fields">
          <TextField label={t(title)} placeholder="provider/model" {...bind(`REPRISE_${role}_MODEL`)} />
          <TextField
            label={t('Reasoning effort')}
            suggestions={['low', 'medium', 'high']}
            {...bind(`REPRISE_${role}_EFFORT`)}
          />
        </div>
      ))}
      <div class="pair">
        <TextField label={t('Speech')} placeholder="whisper/turbo" {...bind('REPRISE_SPEECH_MODEL')} />
        <span />
      </div>
      <div class="grid">
        {Object.entries(addresses).map(([provider, name]) => (
          <TextField
            label={t('Address of {provider}', { provider })}
            placeholder={t('The usual one')}
            {...bind(name)}
          />
        ))}
      </div>
      <button class="primary">{t('Save')}</button>
      <Progress task={task} />
      {saved && <Notice tone="good">{t('Saved. Commands use these settings too.')}</Notice>}
    </Form>
  );
}

function Keys({ keys, onChanged }: { keys: ReplyOf<'keys'>; onChanged: () => void }) {
  const task = useTask();
  const rows = keys.map(({ provider, endpoint, place }) => {
    async function keep(): Promise<void> {
      const title = t('Key for {endpoint}', { endpoint });
      const key = await askText({
        title,
        label: t('Key'),
        hint: t('It is never shown again.'),
        type: 'password',
      });
      if (key) await ask('keepKey', { provider, key }).then(onChanged);
    }
    const forget = () => ask('forgetKey', { provider }).then(onChanged);
    const isKept = place === 'keyring' || place === 'memory';
    const button = place !== 'environment' && (
      <button onClick={() => task.start(isKept ? forget : keep)}>
        {isKept ? t('Remove') : t('Add a key')}
      </button>
    );
    return [<b>{provider}</b>, <code>{endpoint}</code>, t(places[place]), button];
  });
  return (
    <>
      <Table head={[t('Provider'), t('Address'), t('Key'), '']} rows={rows} />
      <Progress task={task} />
    </>
  );
}

function Checks() {
  const [checks, setChecks] = useState<ReplyOf<'checkModels'>>();
  const task = useTask();
  const rows = checks?.map(({ passed, model, name, detail }) => [
    <Badge word={passed ? 'passed' : 'failed'} />,
    model,
    name,
    detail,
  ]);
  return (
    <>
      <p class="muted">{t('A few small calls to each saved model, with nothing of yours in them.')}</p>
      <button onClick={() => task.start(() => ask('checkModels', {}).then(setChecks))}>
        {t('Check the models')}
      </button>
      <Progress task={task} />
      {rows && <Table head={[t('Result'), t('Model'), t('Check'), t('Reason')]} rows={rows} />}
    </>
  );
}

export function SettingsPage() {
  const [settings, keys] = [useAnswer('modelSettings', {}), useAnswer('keys', {})];
  return (
    <>
      <Header title={t('Models')} />
      <div class="page narrow">
        <Card title={t('Which model does what')}>
          <Loaded answer={settings}>{(value) => <Settings settings={value} onSaved={keys.reload} />}</Loaded>
        </Card>
        <Card title={t('Keys')}>
          <Loaded answer={keys}>{(value) => <Keys keys={value} onChanged={keys.reload} />}</Loaded>
        </Card>
        <Card title={t('Check')}>
          <Checks />
        </Card>
      </div>
    </>
  );
}
