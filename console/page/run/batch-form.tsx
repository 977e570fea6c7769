import { Play } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Pack } from '../../../artifacts-schema/pack.ts';

import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';
import { ask, type Options, type RequestOf, toBase64, useTask } from '../api.ts';
import { t } from '../language.ts';
import { lastTarget, TargetField } from '../parts/desktop.tsx';
import { Check, Form, ModelField, More, Select, TextField } from '../parts/fields.tsx';
import { askChoice, withSecrets } from '../parts/questions.tsx';
import { Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { agentChoice, policies, targetHint, usualPolicy } from './run-form.tsx';

const blank = {
  ...{ model: '', key: '', groupBy: '', sheet: '', encoding: '', delimiter: '', dateFormat: '', locale: '' },
  hiddenRows: '' as '' | 'enter' | 'skip',
  policy: usualPolicy,
  columns: {} as Record<string, string>,
  allowEmpty: false,
  again: false,
  rehearse: false,
};

function optionsOf(
  name: string,
  draft: typeof blank & { target: string },
): RequestOf<'startBatch'>['options'] {
  const { allowEmpty, again, rehearse, target, policy, columns } = draft;
  const given = <Key extends keyof typeof blank>(key: Key) =>
    (draft[key] || undefined) as Exclude<(typeof blank)[Key], ''> | undefined;
  const map = Object.entries(columns).flatMap(([parameter, column]) =>
    column ? [`${parameter}=${column}`] : [],
  );
  return {
    ...{ name, allowEmpty, rehearse, again, pauseAfter: 5, targets: [target], sharing: { policy } },
    ...{ key: given('key'), groupBy: given('groupBy') },
    agent: agentChoice(draft.model),
    reading: {
      ...{ map, sheet: given('sheet'), encoding: given('encoding'), delimiter: given('delimiter') },
      ...{ dateFormat: given('dateFormat'), locale: given('locale'), hiddenRows: given('hiddenRows') },
    },
  };
}

async function start(
  file: File,
  options: RequestOf<'startBatch'>['options'],
  asking: Options,
): Promise<void> {
  const request = {
    batchId: newWorkflowId('batch'),
    upload: { name: file.name, base64: await toBase64(file) },
  };
  const started = await withSecrets((secrets) => ask('startBatch', { ...request, options, secrets }, asking));
  if (!started) return;
  if ('batchId' in started) return void (location.hash = `/batches/${started.batchId}`);
  const overlap = await askChoice(
    t('These rows look like ones entered from another file'),
    <pre>{started.ambiguous.join('\n')}</pre>,
    [
      ['skip', t('Skip them')],
      ['enter', t('Enter them as new')],
    ],
  );
  if (overlap) await start(file, { ...options, overlap }, asking);
}

export function BatchForm({ pack, canRun }: { pack: Pack; canRun: boolean }) {
  const [draft, bind] = useDraft({ ...blank, target: lastTarget() });
  const [file, setFile] = useState<File>();
  const task = useTask();
  const parameters = Object.entries(pack.parameters).filter(([, { type }]) => type !== 'secret');
  const names = parameters.flatMap(([name, { fields }]) => (fields && draft.groupBy ? fields : [name]));
  return (
    <Form onSubmit={() => file && task.start((asking) => start(file, optionsOf(pack.name, draft), asking))}>
      <label class="upload">
        <b>{t('Spreadsheet')}</b>
        <small>
          {t('CSV, TSV, XLSX or JSON Lines, with a column for each of: {names}', { names: names.join(', ') })}
        </small>
        <input type="file" required onChange={(event) => setFile(event.currentTarget.files?.[0])} />
      </label>
      <TextField
        label={t('Key column')}
        hint={t('It identifies a row, so that none is entered twice, even from another file.')}
        {...bind('key')}
      />
      <TargetField {...bind('target')} hint={targetHint(draft.target)} />
      <More>
        {names.map((name) => (
          <TextField
            label={t('Column for {name}', { name })}
            placeholder={name}
            value={draft.columns[name] ?? ''}
            onChange={(column) => bind('columns').onChange({ ...draft.columns, [name]: column })}
          />
        ))}
        {parameters.some(([, { fields }]) => fields) && (
          <TextField label={t('Group rows by')} {...bind('groupBy')} />
        )}
        <TextField label={t('Sheet')} {...bind('sheet')} />
        <TextField
          label={t('Encoding')}
          suggestions={['utf-8', 'windows-1252', 'gb18030']}
          {...bind('encoding')}
        />
        <TextField label={t('Delimiter')} {...bind('delimiter')} />
        <TextField label={t('Date format')} placeholder="dd/mm/yyyy" {...bind('dateFormat')} />
        <TextField label={t('Region of numbers')} placeholder="de-DE" {...bind('locale')} />
        <Select
          label={t('Hidden rows')}
          options={[
            ['', t('Refuse the file')],
            ['skip', t('Skip them')],
            ['enter', t('Enter them')],
          ]}
          {...bind('hiddenRows')}
        />
        <Select label={t('If someone uses the desktop')} options={policies()} {...bind('policy')} />
        <ModelField {...bind('model')} />
        <Check label={t('Allow empty cells')} {...bind('allowEmpty')} />
        <Check label={t('Enter rows again that were entered before')} {...bind('again')} />
      </More>
      <Check label={t('Rehearse: stop before the first commit')} {...bind('rehearse')} />
      <button class="primary" disabled={!canRun}>
        <Play /> {t('Enter the rows')}
      </button>
      <Progress task={task} />
    </Form>
  );
}
