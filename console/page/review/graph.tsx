import { useMemo } from 'preact/hooks';
import type { Goal } from '../../../artifacts-schema/interpretation.ts';

import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { t, term } from '../language.ts';
import { choosable, onArrows, useChosenInView } from '../parts/choosing.tsx';
import { Badge } from '../parts/states.tsx';
import { StepTitle, TemplateText } from '../parts/step-title.tsx';
import { wordSign } from '../parts/step-words.ts';
import { type Drawing, drawingOf } from './graph-layout.ts';

type Props = { pack: Pack; chosen?: string; onChoose: (id: string) => void };

// The layout recurses along the path, and beyond this it takes seconds or runs out of stack.
const mostDrawn = 300;

export const TransitionTitle = ({ transition }: { transition: Step | Goal }) => (
  <>
    {transition.kind === 'step' ? (
      <StepTitle {...transition} />
    ) : (
      <span class="step-title">
        <b>{t('goal')}</b> <TemplateText text={transition.goal} />
      </span>
    )}
    {transition.commits && <Badge word="commit" />}
  </>
);

function Box({
  transition,
  chosen,
  onChoose,
  style,
}: Props & { transition: Step | Goal; style?: Record<string, number> }) {
  const isExample = transition.kind === 'step' && transition.judgement !== undefined;
  return (
    <button
      class={`transition ${transition.commits ? 'commits' : ''} ${isExample ? 'example' : ''}`}
      style={style}
      {...choosable(transition.id === chosen, () => onChoose(transition.id))}
    >
      <TransitionTitle transition={transition} />
    </button>
  );
}

function Placed({ part, ...props }: Props & { part: Drawing['parts'][number] }) {
  const { x: left, y: top, ...size } = part.box;
  const style = { left, top, ...size };
  if (part.kind === 'transition') return <Box {...props} transition={part.transition} style={style} />;
  if (part.kind === 'state') {
    const title = [part.id, props.pack.states[part.id]?.description].filter(Boolean).join(': ');
    return (
      <span class={`state ${part.word ?? ''}`} style={style} title={title}>
        {part.word && term(part.word)}
      </span>
    );
  }
  const condition = part.kind === 'sign' ? wordSign(part.sign) : part.when;
  return (
    <span class="sign" style={style} title={condition}>
      {t('if {condition}', { condition })}
    </span>
  );
}

const Lines = ({ width, height, lines }: Drawing) => (
  <svg width={width} height={height} aria-hidden>
    <marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" orient="auto">
      <path d="M0 0L6 3L0 6z" />
    </marker>
    {lines.map(({ points, dashed }) => (
      <polyline
        points={points.map(({ x, y }) => `${x},${y}`).join(' ')}
        stroke-dasharray={dashed ? '4 3' : undefined}
        marker-end="url(#arrow)"
      />
    ))}
  </svg>
);

export function Graph(props: Props) {
  const { pack } = props;
  const drawing = useMemo(() => (pack.transitions.length <= mostDrawn ? drawingOf(pack) : undefined), [pack]);
  const pane = useChosenInView(props.chosen, 'center');
  return (
    <div ref={pane} class="graph" role="listbox" aria-label={t('Steps')} onKeyDown={onArrows}>
      {drawing ? (
        <div class="drawing" style={{ width: drawing.width, height: drawing.height }}>
          <Lines {...drawing} />
          {drawing.parts.map((part) => (
            <Placed {...props} part={part} />
          ))}
        </div>
      ) : (
        [...pack.transitions, ...(pack.goals ?? [])].map((transition) => (
          <Box {...props} transition={transition} />
        ))
      )}
    </div>
  );
}
