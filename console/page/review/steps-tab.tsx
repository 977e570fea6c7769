import { ScanText, Trash2 } from 'lucide-preact';
import { useContext, useState } from 'preact/hooks';
import type { Point, Rect } from '../../../artifacts-schema/geometry.ts';
import type { Goal } from '../../../artifacts-schema/interpretation.ts';
import { describeDoing } from '../../../artifacts-schema/pack-description.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { useAnswer } from '../api.ts';
import { t, term } from '../language.ts';
import { Figures } from '../parts/frame.tsx';
import { Facts } from '../parts/layout.tsx';
import { askText } from '../parts/questions.tsx';
import { Sources } from '../parts/sources.ts';
import { Empty, Notice } from '../parts/states.tsx';
import { guardFacts, lines, TemplateText } from '../parts/step-title.tsx';
import { wordSign } from '../parts/step-words.ts';
import { Graph, TransitionTitle } from './graph.tsx';
import type { Review } from './review.ts';

function StepFacts({ pack, step }: { pack: Pack; step: Step }) {
  const sources = useContext(Sources);
  const picture = step.target?.picture && sources.picture(step.target.picture.image);
  const { episodes = [], uncertainties = [], narration } = pack.interpretation ?? {};
  const about = <Cited extends { steps: string[] }>(all: Cited[]) =>
    all.filter(({ steps }) => steps.includes(step.id));
  const intents = about(episodes.flatMap((episode) => episode.intents));
  const { application, titles } = pack.windows[step.window] ?? {};
  return (
    <Facts
      facts={[
        [t('Does'), <TemplateText text={describeDoing({ action: step.action })} />],
        [t('Window'), <TemplateText text={`${titles?.join(' | ')} (${application})`} />],
        [t('Looks like'), picture && <img class="sample" src={picture} alt={t('Looks like')} />],
        ...guardFacts(step),
        [t('Or else'), lines((step.otherwise ?? []).map((sign) => `${wordSign(sign)} → ${sign.to}`))],
        [t('Only when'), step.when ? `${step.when.list}: ${term(step.when.item)}` : step.onlyWith],
        [t('Never replayed'), step.judgement],
        [t('Intent'), lines(intents.map(({ intent, basis }) => `${intent} (${term(basis)})`))],
        [t('Uncertain'), lines(about(uncertainties).map(({ doubt }) => doubt))],
        [
          t('Narration'),
          lines(about(narration?.claims ?? []).map(({ claim, verdict }) => `${claim} (${term(verdict)})`)),
        ],
        [t('Step'), <code>{`${step.id}: ${step.from} → ${step.to}`}</code>],
      ]}
    />
  );
}

function StepView({
  pack,
  edit,
  step,
  outline,
}: Pick<Review, 'pack' | 'edit'> & { step: Step; outline?: Rect }) {
  const [picking, setPicking] = useState(false);
  const picker = (moment: 'before' | 'after') => (at: Point) =>
    edit?.(async () => {
      const name = await askText({ title: t('Add a read'), label: t('Name of the value') });
      setPicking(false);
      return name === undefined ? undefined : { kind: 'add-read', step: step.id, moment, at, name };
    });
  return (
    <>
      <div class="row">
        <TransitionTitle transition={step} />
        {edit && (
          <div class="row end">
            <button aria-pressed={picking} onClick={() => setPicking(!picking)}>
              <ScanText /> {t('Add a read')}
            </button>
            <button
              disabled={step.commits}
              onClick={() => edit(() => ({ kind: 'drop-step', step: step.id }))}
            >
              <Trash2 /> {t('Drop this step')}
            </button>
          </div>
        )}
      </div>
      {picking && (
        <Notice tone="busy">
          {t('Click the text to read, in either picture. With the keyboard, use the arrows and Enter.')}
        </Notice>
      )}
      <Figures
        frames={[
          {
            label: t('Before'),
            hash: step.source?.before,
            outline,
            onPick: picking ? picker('before') : undefined,
          },
          { label: t('After'), hash: step.source?.after, onPick: picking ? picker('after') : undefined },
        ]}
      />
      <StepFacts pack={pack} step={step} />
    </>
  );
}

const GoalView = ({ goal }: { goal: Goal }) => (
  <>
    <Notice tone="warn">{t('A model does this at every run.')}</Notice>
    <Facts
      facts={[
        [t('goal'), lines([goal.goal])],
        [t('Done when'), lines([goal.done])],
        [t('In place of'), goal.steps.join(', ')],
      ]}
    />
  </>
);

export function StepsTab({ pack, revision, edit }: Review) {
  const all = [...pack.transitions, ...(pack.goals ?? [])];
  const [id, setId] = useState<string>();
  const outlines = useAnswer('outlines', { name: pack.name, revision }).value;
  const chosen = all.find((transition) => transition.id === id) ?? all[0];
  if (!chosen) return <Empty title={t('No steps')} />;
  return (
    <div class="split">
      <Graph pack={pack} chosen={chosen.id} onChoose={setId} />
      <div class="page">
        {chosen.kind === 'goal' ? (
          <GoalView goal={chosen} />
        ) : (
          <StepView pack={pack} edit={edit} step={chosen} outline={outlines?.[chosen.id]} />
        )}
      </div>
    </div>
  );
}
