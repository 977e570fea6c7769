import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { html } from 'hono/html';
import type { Interval, Rate } from '../../../artifacts-schema/statistics.ts';
import type { StudyReport } from '../../../artifacts-schema/study/report.ts';
import { type Format, percent, points, seconds } from './wording.ts';

/** `svg` has no script and no style, and draws its text in the colour of the page's. */
export type Plot = { title: string; svg: string };

type Mark = { label: string; value: number | null; interval: Interval | null };
type Axis = { domain: Interval; format: Format };

const [width, labelWidth, rowHeight, longestLabel] = [760, 280, 26, 40];
const accent = '#2a78d6';
const share: Axis = { domain: [0, 1], format: percent };

/** Nothing in these templates is a promise, so they give text at once. */
export const markup = (template: ReturnType<typeof html>): string =>
  (template as { toString(): string }).toString();

const svgOf = (title: string, height: number, content: unknown): Plot => ({
  title,
  svg: markup(
    html`<svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox="0 0 ${width} ${height}"
      role="img"
      aria-label="${title}"
      font-size="13"
      font-family="sans-serif"
      fill="currentColor"
    >
      ${content}
    </svg>`,
  ),
});

const rule = (x1: number, y1: number, x2: number, y2: number, opacity: number) =>
  html`<path d="M${x1},${y1}L${x2},${y2}" stroke="currentColor" opacity="${opacity}" />`;
const stroke = (places: [number, number][]) =>
  html`<polyline points="${places.join(' ')}" stroke="${accent}" stroke-width="2" fill="none" />`;
const dot = (x: number, y: number) => html`<circle cx="${x}" cy="${y}" r="4.5" fill="${accent}" />`;
const text = (x: number, y: number, anchor: string, words: string) =>
  html`<text x="${x}" y="${y}" text-anchor="${anchor}" dominant-baseline="middle">${words}</text>`;

function intervalPlot(title: string, marks: Mark[], { domain, format }: Axis): Plot[] {
  if (marks.every(({ value }) => value === null)) return [];
  const x = scaleLinear(domain, [labelWidth, width - 30]).nice(5);
  const bottom = marks.length * rowHeight + 6;
  const grid = x
    .ticks(5)
    .map((tick) => [
      rule(x(tick), 0, x(tick), bottom, tick === 0 ? 0.6 : 0.15),
      text(x(tick), bottom + 14, 'middle', format(tick)),
    ]);
  const rows = marks.map(({ label, value, interval }, index) => {
    const y = (index + 0.6) * rowHeight;
    return [
      text(
        labelWidth - 12,
        y,
        'end',
        label.length > longestLabel ? `…${label.slice(1 - longestLabel)}` : label,
      ),
      interval && stroke(interval.map((end) => [x(end), y])),
      value === null ? text(labelWidth + 8, y, 'start', 'not known') : dot(x(value), y),
    ];
  });
  return [svgOf(title, bottom + 28, [grid, rows])];
}

function curvePlot(curve: StudyReport['learningCurve']): Plot[] {
  const known = curve.flatMap(({ revision, success: { rate, interval } }) =>
    rate === null || !interval ? [] : { revision, rate, interval },
  );
  if (known.length === 0) return [];
  const x = scaleLinear([-0.4, (curve.at(-1)?.revision ?? 0) + 0.4], [60, width - 30]);
  const y = scaleLinear([0, 1], [220, 12]);
  const content = [
    y
      .ticks(5)
      .map((tick) => [rule(60, y(tick), width - 30, y(tick), 0.15), text(50, y(tick), 'end', percent(tick))]),
    curve.map(({ revision }) => text(x(revision), 238, 'middle', String(revision))),
    stroke(known.map(({ revision, rate }) => [x(revision), y(rate)])),
    known.map(({ revision, rate, interval }) => [
      stroke(interval.map((end) => [x(revision), y(end)])),
      dot(x(revision), y(rate)),
    ]),
  ];
  return [svgOf('Success by feedback revision', 252, content)];
}

const rateMark = (label: string, { rate, interval }: Rate): Mark => ({ label, value: rate, interval });

export function plotsOf({ conditions, contrasts, baseline, byDrift, learningCurve }: StudyReport): Plot[] {
  const rates = (key: 'success' | 'silentWrong') => conditions.map((own) => rateMark(own.id, own[key]));
  const differences = contrasts.map(({ condition, success }) => ({
    label: condition,
    value: success.estimate,
    interval: success.interval,
  }));
  const times = conditions.map(({ id, measures }): Mark => {
    const spread = measures.run_ms;
    return { label: id, value: spread?.median ?? null, interval: spread && [spread.q1, spread.q3] };
  });
  const longest = max(times, ({ interval }) => interval?.[1]) || 1;
  return [
    ...intervalPlot('Success, with 95% intervals', rates('success'), share),
    ...intervalPlot(`Success less ${baseline}, in percentage points`, differences, {
      domain: [-1, 1],
      format: points,
    }),
    ...intervalPlot('Silent wrong results', rates('silentWrong'), share),
    ...intervalPlot(
      'Success by drift',
      byDrift.map((own) => rateMark(`${own.name}: ${own.condition}`, own.success)),
      share,
    ),
    ...curvePlot(learningCurve),
    ...intervalPlot('Seconds for a run: median and quartiles', times, {
      domain: [0, longest],
      format: seconds,
    }),
  ];
}
