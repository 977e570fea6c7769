import { useEffect, useRef } from 'preact/hooks';
import { type RequestOf, useAnswer } from '../api.ts';
import { known, percent, span, t } from '../language.ts';
import { Card, Table } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { EpisodesBar } from './episodes-bar.tsx';

type Props = { id: string; status: string; isLive: boolean };

const liveMs = 4000;

/** Asks while the evaluation runs, and whenever its status changes: a short one may never be seen running. */
function useReport<Name extends 'studyReport' | 'suiteSummary'>(name: Name, { id, status, isLive }: Props) {
  const answer = useAnswer(name, { id } as RequestOf<Name>, () => isLive && liveMs);
  const reported = useRef(status);
  useEffect(() => {
    if (reported.current !== status) answer.reload();
    reported.current = status;
  }, [status]);
  return answer;
}

/** As a picture, in which nothing can run. A picture inherits no colour, so it is given the page's. */
function plotSource(svg: string): string {
  const { color } = getComputedStyle(document.documentElement);
  return `data:image/svg+xml,${encodeURIComponent(svg.replace('<svg', `<svg color="${color}"`))}`;
}

export const StudyReport = (props: Props) => (
  <Loaded answer={useReport('studyReport', props)}>
    {({ summary: [, ...caveats], plots, sections }) => (
      <>
        {caveats.map((caveat) => (
          <Notice tone="warn">{caveat}</Notice>
        ))}
        <div class="plots">
          {plots.map(({ title, svg }) => (
            <Card title={known(title)}>
              <img src={plotSource(svg)} alt={known(title)} />
            </Card>
          ))}
        </div>
        {sections.map(({ title, note, header, rows }) => (
          <Card title={known(title)}>
            {note && <p class="muted">{known(note)}</p>}
            <Table head={header.map(known)} rows={rows} />
          </Card>
        ))}
      </>
    )}
  </Loaded>
);

export const SuiteReport = (props: Props) => (
  <Loaded answer={useReport('suiteSummary', props)}>
    {({ cases, regressions, previous_id: previous }) => (
      <>
        {regressions.map(({ case_id: name, message }) => (
          <Notice tone="bad">
            <b>{t('Regression in {name}', { name })}</b> {message}
          </Notice>
        ))}
        <Table
          head={[t('Case'), t('Episodes'), t('Verified'), t('Completed'), t('Mean time')]}
          rows={cases.map((each) => [
            <b>{each.case_id}</b>,
            <EpisodesBar counts={each.counts} />,
            percent(each.verified_rate),
            percent(each.completion_rate),
            span(each.mean_elapsed_ms ?? undefined),
          ])}
        />
        {previous && <a href={`#/suites/${previous}`}>{t('The run that this is compared with')}</a>}
      </>
    )}
  </Loaded>
);
