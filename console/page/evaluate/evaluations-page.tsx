import { useState } from 'preact/hooks';
import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';
import { ask, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { dollars, moment, t } from '../language.ts';
import { Form, TextField } from '../parts/fields.tsx';
import { Card, Header, Pager, pageSize, Table } from '../parts/layout.tsx';
import { Badge, Empty, Loaded, Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { agentChoice } from '../run/run-form.tsx';
import { EpisodesBar } from './episodes-bar.tsx';

export type Section = 'suites' | 'studies';
type Spec = { file: string; target?: string };

async function startSuite(spec: Spec): Promise<string> {
  const id = newWorkflowId('eval');
  await ask('startSuite', { ...spec, id, agent: agentChoice('') });
  return id;
}

async function planStudy(spec: Spec): Promise<string> {
  const { id, runnable, gaps } = await ask('planStudy', spec);
  if (!runnable) throw new Error(gaps.map(({ message }) => message).join('\n'));
  return id;
}

const sections = {
  suites: {
    ...({
      kind: 'suite',
      title: 'Suites',
      file: 'Suite file',
      action: 'Run the suite',
      begin: startSuite,
    } as const),
    empty: 'No suite has been run',
    about: 'A suite resets, runs and verifies its cases, and compares them with the time before.',
  },
  studies: {
    ...({
      kind: 'study',
      title: 'Studies',
      file: 'Study file',
      action: 'Plan the study',
      begin: planStudy,
    } as const),
    empty: 'No study has been planned',
    about: 'A study compares conditions on the same tasks. Planning one touches no desktop.',
  },
} as const;

function Begin({ section }: { section: Section }) {
  const { file: label, action, begin } = sections[section];
  const [{ file, target }, bind] = useDraft({ file: '', target: '' });
  const task = useTask();
  const submit = async () =>
    (location.hash = `/${section}/${await begin({ file, target: target || undefined })}`);
  return (
    <Form onSubmit={() => task.start(submit)}>
      <div class="fields">
        <TextField label={t(label)} hint={t('A path on this machine.')} required {...bind('file')} />
        <TextField
          label={t('Desktop')}
          placeholder={t('As the file says')}
          suggestions={['sandbox']}
          {...bind('target')}
        />
        <button class="primary">{t(action)}</button>
      </div>
      <Progress task={task} />
    </Form>
  );
}

export function EvaluationsPage({ section }: { section: Section }) {
  const { kind, title, empty, about } = sections[section];
  const [offset, setOffset] = useState(0);
  const answer = useAnswer('evaluations', { kind, offset, limit: pageSize }, () => 3000);
  const rowOf = ({
    id,
    name,
    status,
    counts,
    spentUsd,
    createdAt,
  }: ReplyOf<'evaluations'>['listed'][number]) => [
    <a class="name" href={`#/${section}/${id}`}>
      {name}
    </a>,
    <Badge word={status} />,
    <EpisodesBar counts={counts} />,
    dollars(spentUsd || undefined),
    <time>{moment(createdAt)}</time>,
  ];
  return (
    <>
      <Header title={t(title)} />
      <div class="page">
        <Card>
          <Begin section={section} />
        </Card>
        <Loaded answer={answer}>
          {({ listed, total }) =>
            total === 0 ? (
              <Empty title={t(empty)}>{t(about)}</Empty>
            ) : (
              <>
                <Table
                  head={[t('Name'), t('Status'), t('Episodes'), t('Cost'), t('Started')]}
                  rows={listed.map(rowOf)}
                />
                <Pager offset={offset} total={total} onMove={setOffset} />
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
