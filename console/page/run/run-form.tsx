import { Play } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { plannedValues, withValues } from '../../../artifacts-schema/pack-description.ts';
import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Policy } from '../../../artifacts-schema/presence.ts';
import { literal, parametersIn } from '../../../artifacts-schema/template.ts';
import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';
import { ask, type ReplyOf, useTask } from '../api.ts';
import { t, term } from '../language.ts';
import { lastTarget, TargetField } from '../parts/desktop.tsx';
import { Check, Form, ModelField, More, Select } from '../parts/fields.tsx';
import { withSecrets } from '../parts/questions.tsx';
import { Notice, Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { Consequences } from '../review/confirm.tsx';
import { TransitionTitle } from '../review/graph.tsx';
import { shownValues, ValuesForm } from './values-form.tsx';

export const usualPolicy = 'detect-and-halt' as Policy;

export const policies = (): [Policy, string][] => [
  ['detect-and-halt', t('Pause when a person does')],
  ['exclusive', t('Do not start if a person is at work')],
];

export const agentChoice = (model: string) => ({
  run: { model: model || undefined },
  recovery: {},
  strong: {},
  limits: {},
});

export const targetHint = (target: string) =>
  target === 'local'
    ? t('This is your own desktop. Moving the mouse pauses the run, and F9 stops it.')
    : undefined;

function Plan({ plan: { pack, revision, status, values } }: { plan: ReplyOf<'planRun'> }) {
  const texts = Object.entries(plannedValues(pack, values)).map(
    ([name, value]) => [name, literal(value)] as const,
  );
  const steps = pack.transitions
    .filter(({ judgement }) => judgement === undefined)
    .map((step) => withValues(step, Object.fromEntries(texts)));
  return (
    <section class="stack" aria-label={t('Plan')}>
      <Notice tone="plain">
        {t('A plan for the {status} revision {revision}. Nothing was touched.', {
          status: term(status),
          revision: shortHash(revision),
        })}
      </Notice>
      <ol class="plan">
        {[...steps, ...(pack.goals ?? [])].map((transition) => (
          <li>
            <TransitionTitle transition={transition} />
          </li>
        ))}
      </ol>
      <Consequences pack={pack} />
    </section>
  );
}

type Props = { pack: Pack; canRun: boolean; given: Record<string, string> };

export function RunForm({ pack, canRun, given }: Props) {
  const { name, parameters, transitions } = pack;
  const [draft, bind] = useDraft({
    values: shownValues(parameters, given),
    target: lastTarget(),
    policy: usualPolicy,
    model: '',
    rehearse: false,
  });
  const [plan, setPlan] = useState<ReplyOf<'planRun'>>();
  useEffect(() => setPlan(undefined), [draft.values]);
  const task = useTask();
  const { values, target, policy, model, rehearse } = draft;
  async function run(): Promise<void> {
    const agent = agentChoice(model);
    const request = {
      runId: newWorkflowId('run'),
      name,
      values,
      target,
      sharing: { policy },
      rehearse,
      agent,
    };
    const started = await withSecrets((secrets) => ask('startRun', { ...request, secrets }));
    if (started) location.hash = `/runs/${started.runId}`;
  }
  const multiline = transitions.flatMap(({ action }) =>
    action.kind === 'type' && action.multiline ? parametersIn(action.text) : [],
  );
  return (
    <Form onSubmit={() => task.start(run)}>
      <ValuesForm
        parameters={parameters}
        multiline={multiline}
        values={values}
        onChange={bind('values').onChange}
      />
      <TargetField {...bind('target')} hint={targetHint(target)} />
      <More>
        <ModelField {...bind('model')} />
        <Select label={t('If someone uses the desktop')} options={policies()} {...bind('policy')} />
      </More>
      <Check label={t('Rehearse: stop before the first commit')} {...bind('rehearse')} />
      <div class="row">
        <button class="primary" disabled={!canRun}>
          <Play /> {t('Run')}
        </button>
        <button
          type="button"
          onClick={() => task.start(() => ask('planRun', { name, values }).then(setPlan))}
        >
          {t('Plan only')}
        </button>
      </div>
      <Progress task={task} />
      {plan && <Plan plan={plan} />}
    </Form>
  );
}
