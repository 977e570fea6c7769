import { Evaluations } from '../../activities/evaluate/evaluations.ts';
import { analyse, type Findings } from '../../activities/evaluate/report/analyse.ts';
import { reportFiles } from '../../activities/evaluate/report/report-files.ts';
import { findingsOf } from '../../activities/evaluate/report/study-findings.ts';
import { tidy } from '../../activities/evaluate/report/tidy.ts';
import { readStudy } from '../../activities/evaluate/study/studies.ts';
import type { EpisodeRow } from '../../artifacts-schema/episode.ts';
import type { StudyReport } from '../../artifacts-schema/study/report.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

export { type Plot, plotsOf } from '../../activities/evaluate/report/plots.ts';
export {
  headlineSections,
  type Section,
  sectionsOf,
  summaryOf,
} from '../../activities/evaluate/report/sections.ts';

// These use the store directly, so they work with the stack down.

/** `files` are by name: report.json, report.md, report.html and episodes.csv. */
export type Reported = { report: StudyReport; files: Record<string, string> };

function reported(findings: Findings): Reported {
  const report = analyse(findings);
  return { report, files: reportFiles(report, findings.episodes) };
}

/** As it stands now. `name` is a study's name, or the id of a study or of a suite's run. */
export async function reportStudy(name: string): Promise<Reported> {
  const evaluations = new Evaluations(await openStore(readSettings()));
  return reported(await findingsOf(evaluations.store, await readStudy(evaluations, name)));
}

/** Of episodes that were run elsewhere. */
export const reportRows = (name: string, rows: EpisodeRow[], baseline?: string): Reported =>
  reported({ heading: { name, title: name, spentUsd: null }, episodes: rows.map(tidy), baseline });
