import { useState } from 'preact/hooks';
import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';
import { ask, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Check, Form, ModelField, TextField } from '../parts/fields.tsx';
import { Card } from '../parts/layout.tsx';
import { Loaded, Notice, Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { ConfirmButton } from '../review/confirm.tsx';
import { Diff } from '../review/diff.tsx';

/** The diff is against what runs now, since that is what confirming would replace. */
function Drafted({ name, revision, changes, conflicts }: ReplyOf<'feedback'>) {
  const answer = useAnswer('pack', { name, revision });
  const task = useTask();
  return (
    <Card title={t('What would change')}>
      {changes.map((change) => (
        <p>{change}</p>
      ))}
      {conflicts.map((conflict) => (
        <Notice tone="warn">{conflict}</Notice>
      ))}
      <Loaded answer={answer}>
        {({ index, shown }) =>
          index.confirmed === revision ? (
            <Notice tone="good">{t('Confirmed. The next run uses it.')}</Notice>
          ) : (
            <>
              {index.confirmed && <Diff name={name} from={index.confirmed} to={revision} />}
              <div class="row">
                {shown && <ConfirmButton shown={shown} task={task} onConfirmed={answer.reload} />}
                <a href={`#/packs/${name}`}>{t('Review it')}</a>
              </div>
            </>
          )
        }
      </Loaded>
      <Progress task={task} />
    </Card>
  );
}

export function Feedback({ runId }: { runId: string }) {
  const [{ text, graph, model }, bind] = useDraft({ text: '', graph: false, model: '' });
  const [drafted, setDrafted] = useState<ReplyOf<'feedback'>>();
  const task = useTask();
  const request = { runId, text, graph, model: { model: model || undefined } };
  return (
    <>
      <Form
        onSubmit={() =>
          task.start((options) =>
            ask('feedback', { ...request, id: newWorkflowId('feedback') }, options).then(setDrafted),
          )
        }
      >
        <TextField label={t('What should it do differently?')} rows={3} required {...bind('text')} />
        <ModelField {...bind('model')} />
        <Check label={t('Revise the steps, and not the guidance')} {...bind('graph')} />
        <button class="primary">{t('Draft a revision')}</button>
        <Progress task={task} />
      </Form>
      {drafted && <Drafted key={drafted.revision} {...drafted} />}
    </>
  );
}
