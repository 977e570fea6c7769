import { html, raw } from 'hono/html';
import type { StudyReport, TidyEpisode } from '../../../artifacts-schema/study/report.ts';
import { markdownOf } from './markdown.ts';
import { markup, plotsOf } from './plots.ts';
import { headlineSections, type Section, sectionsOf, summaryOf } from './sections.ts';
import { episodesCsv } from './tidy.ts';

const style = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 0.3rem }
section { overflow-x: auto }
svg { max-width: 760px }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.3rem 1.2rem 0.3rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }`;

const tableOf = ({ title, note, header, rows }: Section) =>
  html`<section>
    <h2>${title}</h2>
    ${note && html`<p>${note}</p>`}
    <table>
      <tr>
        ${header.map((cell) => html`<th>${cell}</th>`)}
      </tr>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </table>
  </section>`;

/** One file, which loads nothing and runs nothing. */
function pageOf(report: StudyReport): string {
  const [tables, leading] = [sectionsOf(report).map(tableOf), headlineSections(report).length];
  const plots = plotsOf(report).map(
    ({ title, svg }) =>
      html`<h2>${title}</h2>
        ${raw(svg)}`,
  );
  return markup(
    html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width" />
          <meta
            http-equiv="Content-Security-Policy"
            content="default-src 'none'; style-src 'unsafe-inline'"
          />
          <title>${report.title}</title>
          <style>
            ${raw(style)}
          </style>
        </head>
        <body>
          <h1>${report.title}</h1>
          ${summaryOf(report).map((paragraph) => html`<p>${paragraph}</p>`)} ${tables.slice(0, leading)}
          ${plots} ${tables.slice(leading)}
        </body>
      </html>`,
  );
}

export const reportFiles = (report: StudyReport, episodes: TidyEpisode[]): Record<string, string> => ({
  'report.json': `${JSON.stringify(report, null, 2)}\n`,
  'report.md': markdownOf(report.title, summaryOf(report), sectionsOf(report)),
  'report.html': pageOf(report),
  'episodes.csv': episodesCsv(episodes),
});
