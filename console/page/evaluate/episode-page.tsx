import { useState } from 'preact/hooks';
import type { EpisodeResult, Move } from '../../../artifacts-schema/episode.ts';
import { type ReplyOf, useAnswer } from '../api.ts';
import { dollars, moment, span, t, term } from '../language.ts';
import { choosable, onArrows } from '../parts/choosing.tsx';
import { Figures } from '../parts/frame.tsx';
import { Facts, Header, ValueList } from '../parts/layout.tsx';
import { Badge, Empty, Loaded, Notice, toneOf } from '../parts/states.tsx';
import type { Section } from './evaluations-page.tsx';

type Shown = ReplyOf<'episode'>;

const BeforeAndAfter = ({ before, after }: Move['frames']) => (
  <Figures
    frames={[
      { label: t('Before'), hash: before },
      { label: t('After'), hash: after },
    ]}
  />
);

function Overview({ spec, result, superseded }: Shown & { result: EpisodeResult }) {
  const { play, reset, phases, screens } = result;
  const times = Object.entries({
    Reset: phases.resetMs,
    'Application start': phases.setUpMs,
    Run: phases.runMs,
    Verify: phases.verifyMs,
  });
  return (
    <>
      <BeforeAndAfter {...screens} />
      <Facts
        facts={[
          [t('Instruction'), spec.instruction],
          [t('Values'), Object.keys(spec.parameters).length > 0 && <ValueList values={spec.parameters} />],
          [
            t('Reset'),
            reset?.steps.length
              ? reset.steps.map(({ passed, detail }) => (
                  <div>
                    <Badge word={passed ? 'passed' : 'failed'} /> {detail}
                  </div>
                ))
              : '',
          ],
          [t('Claim'), play && `${term(play.claim)}: ${play.reason}`],
          [t('Score'), result.score],
          [t('Desktop'), result.target],
          [t('Started'), moment(result.startedAt)],
          [
            t('Took'),
            times.flatMap(([name, ms]) => (ms === undefined ? [] : `${term(name)} ${span(ms)}`)).join(' · '),
          ],
          [t('Model calls'), play?.modelCalls],
          [t('Cost'), dollars(play?.costUsd)],
          [
            t('Attempts made again'),
            superseded.length > 0 && superseded.map(({ reason }) => <div>{reason}</div>),
          ],
        ]}
      />
    </>
  );
}

function Played({ result, ...shown }: Shown & { result: EpisodeResult }) {
  const [chosen, setChosen] = useState<Move>();
  return (
    <div class="split">
      <div class="list" role="listbox" aria-label={t('Steps')} onKeyDown={onArrows}>
        <button {...choosable(!chosen, () => setChosen(undefined))}>
          <b>{t('Overview')}</b>
        </button>
        {result.play?.trajectory.map((move) => (
          <button {...choosable(move === chosen, () => setChosen(move))}>
            <i class={`dot ${toneOf(move.status)}`} title={term(move.status)} />
            <span class="step-title">{move.action}</span>
          </button>
        ))}
      </div>
      <div class="page">
        {chosen ? (
          <>
            <BeforeAndAfter {...chosen.frames} />
            <Facts
              facts={[
                [t('Does'), chosen.action],
                [t('Result'), term(chosen.status)],
                [t('Reason'), chosen.thought],
              ]}
            />
          </>
        ) : (
          <Overview {...shown} result={result} />
        )}
      </div>
    </div>
  );
}

export const EpisodePage = ({ section, id, number }: { section: Section; id: string; number: string }) => (
  <Loaded answer={useAnswer('episode', { id, number: Number(number) })}>
    {({ result, ...shown }) => (
      <>
        <Header
          title={shown.spec.case}
          beside={
            <>
              <Badge word={result?.verdict ?? 'notRun'} />{' '}
              <span class="muted clipped">{shown.spec.condition}</span>
            </>
          }
        >
          {result?.play?.run && (
            <a class="button" href={`#/runs/${result.play.run.runId}`}>
              {t('Inspect the run')}
            </a>
          )}
          <a class="button" href={`#/${section}/${id}`}>
            {t('Report')}
          </a>
        </Header>
        {result?.reason && <Notice tone={toneOf(result.verdict)}>{result.reason}</Notice>}
        {result ? <Played {...shown} result={result} /> : <Empty title={t('It has no result yet')} />}
      </>
    )}
  </Loaded>
);
