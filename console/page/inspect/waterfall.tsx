import { useContext } from 'preact/hooks';
import { withValues } from '../../../artifacts-schema/pack-description.ts';
import { span, t, term } from '../language.ts';
import { choosable, onArrows, useChosenInView } from '../parts/choosing.tsx';
import { Sources } from '../parts/sources.ts';
import { Badge, toneOf } from '../parts/states.tsx';
import { StepTitle } from '../parts/step-title.tsx';
import { durationOf, type Moment, statusOf } from './timeline.ts';

/** `values` are as a template would write them. */
type Props = {
  moments: Moment[];
  values: Record<string, string>;
  chosen?: Moment;
  onChoose: (id: string) => void;
};

const titles = {
  begun: 'Find the start',
  called: 'Enter a routine',
  moved: 'Move on with no step',
  stalled: 'No step fits',
  consulted: 'Ask a model',
  approved: 'Approved',
  'handed back': 'The pack takes over',
  waiting: 'Wait',
  fault: 'Fault',
  ended: 'End',
  judged: 'Verify',
} as const;

export function MomentTitle({
  moment: { event, step },
  values,
}: {
  moment: Moment;
  values: Props['values'];
}) {
  const doing = event.kind === 'step' ? { action: event.action, target: step?.target } : step;
  const title = Object.hasOwn(titles, event.kind)
    ? t(titles[event.kind as keyof typeof titles])
    : term(event.kind);
  return (
    <>
      {doing ? <StepTitle {...withValues(doing, values)} /> : <span class="step-title muted">{title}</span>}
      {'commits' in event && event.commits && <Badge word="commit" />}
    </>
  );
}

export function Filmstrip({ moments, chosen, onChoose }: Props) {
  const sources = useContext(Sources);
  const list = useChosenInView(chosen?.id);
  const shots = moments.flatMap((moment) => {
    const frame = moment.event.kind === 'step' && (moment.event.frames.after ?? moment.event.frames.before);
    return frame ? [{ moment, frame }] : [];
  });
  if (shots.length === 0) return null;
  return (
    <div ref={list} class="filmstrip" role="listbox" aria-label={t('Filmstrip')} onKeyDown={onArrows}>
      {shots.map(({ moment, frame }) => (
        <button
          key={moment.id}
          class={toneOf(statusOf(moment) ?? '')}
          {...choosable(moment.id === chosen?.id, () => onChoose(moment.id))}
        >
          <img src={sources.picture(frame)} alt="" loading="lazy" />
          <small>{span(moment.startMs + durationOf(moment))}</small>
        </button>
      ))}
    </div>
  );
}

export function Waterfall({ moments, values, chosen, onChoose }: Props) {
  const list = useChosenInView(chosen?.id);
  const totalMs = moments.reduce((end, moment) => Math.max(end, moment.startMs + durationOf(moment)), 1);
  const share = (ms: number) => `${(100 * ms) / totalMs}%`;
  return (
    <div class="waterfall">
      <div class="legend">
        {(['guard', 'action', 'effect', 'model', 'wait'] as const).map((phase) => (
          <span>
            <i class={`dot ${phase}`} /> {t(phase)}
          </span>
        ))}
        <span class="end">{span(totalMs)}</span>
      </div>
      <div ref={list} class="list" role="listbox" aria-label={t('Timeline')} onKeyDown={onArrows}>
        {moments.map((moment) => (
          <button key={moment.id} {...choosable(moment.id === chosen?.id, () => onChoose(moment.id))}>
            <i class={`dot ${toneOf(statusOf(moment) ?? '')}`} title={term(statusOf(moment) ?? '')} />
            <MomentTitle moment={moment} values={values} />
            <span class="bars end">
              <i style={{ width: share(moment.startMs) }} />
              {moment.phases.map(([phase, ms]) => (
                <i class={phase} style={{ width: share(ms) }} />
              ))}
            </span>
            <time>{span(durationOf(moment))}</time>
          </button>
        ))}
      </div>
    </div>
  );
}
