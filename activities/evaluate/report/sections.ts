import { describeEpisodes } from '../../../artifacts-schema/evaluation-text.ts';
import type { Gap } from '../../../artifacts-schema/study/manifest.ts';
import type { Measure, Outcomes, Slice, StudyReport } from '../../../artifacts-schema/study/report.ts';
import {
  differenceText,
  dollars,
  figure,
  type Format,
  percent,
  plain,
  points,
  probability,
  rateText,
  seconds,
  spreadText,
} from './wording.ts';

/** A table with its heading, which the terminal, Markdown and HTML each show in their own way. */
export type Section = { title: string; note?: string; header: string[]; rows: string[][] };

type Columns = [heading: string, measure: Measure, format: Format][];

const effort: Columns = [
  ['Actions', 'actions', plain],
  ['Model calls', 'model_calls', plain],
  ['Recoveries', 'recoveries', plain],
  ['Cost', 'cost_usd', dollars],
];
const phases: Columns = [
  ['Episode', 'duration_ms', seconds],
  ['Reset', 'reset_ms', seconds],
  ['Application start', 'set_up_ms', seconds],
  ['Run', 'run_ms', seconds],
  ['Model, within the run', 'model_ms', seconds],
  ['Verify', 'verify_ms', seconds],
];
const compared: Columns = [...effort, ['Run, seconds', 'run_ms', seconds]];
const headings = (columns: Columns) => columns.map(([heading]) => heading);

const outcomeHeader = ['Success', 'Silent wrong', 'Halted'];
const outcomeCells = ({ success, silentWrong, halted }: Outcomes) =>
  [success, silentWrong, halted].map(rateText);

const slices = (title: string, heading: string, found: Slice[]): Section => ({
  title,
  header: [heading, 'Condition', ...outcomeHeader],
  rows: found.map((slice) => [slice.name, slice.condition, ...outcomeCells(slice)]),
});

const mostNamed = 6;
const some = (ids: string[]) =>
  ids.slice(0, mostNamed).join(', ') + (ids.length > mostNamed ? ` and ${ids.length - mostNamed} more` : '');

export const gapsSection = (gaps: Gap[]): Section => ({
  title: 'Readiness',
  header: ['Severity', 'Code', 'Tasks', 'Conditions', 'What is wrong'],
  rows: gaps.map(({ severity, code, tasks, conditions, message }) => [
    severity,
    code,
    some(tasks),
    some(conditions),
    message,
  ]),
});

/** The first two are what a terminal shows. */
export function headlineSections({ conditions, contrasts, baseline, counts }: StudyReport): Section[] {
  const isWhole = counts.passed + counts.failed === counts.scheduled;
  const unlessWhole = (cells: string[]) => (isWhole ? [] : cells);
  return [
    {
      title: 'Outcomes',
      note: 'Of every scheduled episode, with 95% Wilson intervals.',
      header: [
        'Condition',
        ...outcomeHeader,
        ...unlessWhole(['Success of scored', 'Bounds', 'Infrastructure', 'Not run']),
      ],
      rows: conditions.map((own) => [
        own.leakage ? `${own.id} (leakage)` : own.id,
        ...outcomeCells(own),
        ...unlessWhole([
          rateText(own.successScored),
          own.successBounds?.map(percent).join(' to ') ?? figure(null, percent),
          ...[own.counts.infrastructure, own.counts.notRun].map(String),
        ]),
      ]),
    },
    {
      title: `Success less ${baseline}`,
      note: 'In percentage points, paired by task, with 95% intervals clustered by task.',
      header: [
        'Condition',
        'Tasks',
        'Difference',
        'p',
        'Holm p',
        'Clustered by family',
        ...unlessWhole(['Of scored']),
      ],
      rows: contrasts.map(({ condition, success, holmP, successByFamily, successScored }) => [
        ...[condition, String(success.clusters || successScored.clusters), differenceText(success, points)],
        ...[
          figure(success.p, probability),
          figure(holmP, probability),
          differenceText(successByFamily, points),
        ],
        ...unlessWhole([differenceText(successScored, points)]),
      ]),
    },
  ].filter(({ rows }) => rows.length > 0);
}

export function sectionsOf(report: StudyReport): Section[] {
  const { conditions, contrasts, baseline, learningCurve, humanCosts } = report;
  const spreads = (title: string, columns: Columns): Section => ({
    title,
    note: 'Median and quartiles for an episode, of those that infrastructure did not lose.',
    header: ['Condition', ...headings(columns)],
    rows: conditions.map(({ id, measures }) => [
      id,
      ...columns.map(([, key, format]) => spreadText(measures[key], format)),
    ]),
  });
  const sections: Section[] = [
    ...headlineSections(report),
    slices('By drift', 'Drift', report.byDrift),
    slices('By family', 'Family', report.byFamily),
    spreads('Effort', effort),
    spreads('Seconds by phase', phases),
    {
      title: `Effort less ${baseline}`,
      note: 'Means, paired and clustered by task. These intervals are not corrected for their number.',
      header: ['Condition', ...headings(compared)],
      rows: contrasts.map(({ condition, measures }) => [
        condition,
        ...compared.map(([, key, format]) => differenceText(measures[key], format)),
      ]),
    },
    {
      title: 'Learning from feedback',
      note: 'On the tasks that have every revision.',
      header: ['Revision', 'Condition', 'Success', 'Human seconds so far'],
      rows: learningCurve.map((at) => [
        String(at.revision),
        at.condition,
        rateText(at.success),
        figure(at.humanSeconds, plain),
      ]),
    },
    {
      title: 'Totals',
      header: ['Condition', 'Tasks', 'Episodes', 'Attempts made again', 'Cost', 'Human seconds'],
      rows: conditions.map(({ id, tasks, counts, redone, measures, humanSeconds }) => [
        ...[id, tasks, counts.scheduled, redone].map(String),
        ...[figure(measures.cost_usd?.total, dollars), figure(humanSeconds, plain)],
      ]),
    },
    {
      title: 'Human cost',
      header: ['Pack', 'Activity', 'Seconds', 'Measured as'],
      rows: humanCosts.map((cost) => [cost.pack, cost.activity, figure(cost.seconds, plain), cost.method]),
    },
    gapsSection(report.gaps),
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

export function summaryOf({ id, status, counts, model, spentUsd, caveats }: StudyReport): string[] {
  const facts = [id && `${id} is ${status}.`, `${describeEpisodes(counts)}.`, model && `Model: ${model}.`];
  return [[...facts, spentUsd && `Spent: ${dollars(spentUsd)}.`].filter(Boolean).join(' '), ...caveats];
}
