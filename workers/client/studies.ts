import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { Evaluations } from '../../activities/evaluate/evaluations.ts';
import { writeFiles } from '../../activities/evaluate/outputs.ts';
import { analyse, type Findings } from '../../activities/evaluate/report/analyse.ts';
import { reportFiles } from '../../activities/evaluate/report/report-files.ts';
import { findingsOf, withTrees } from '../../activities/evaluate/report/study-findings.ts';
import { isFile, isFolder, SpecFile } from '../../activities/evaluate/spec-file.ts';
import { type Quick, quickSpec } from '../../activities/evaluate/study/quick.ts';
import { findStudy, readStudy, studyIdOf } from '../../activities/evaluate/study/studies.ts';
import { treeFindings } from '../../activities/result-trees/tree-findings.ts';
import { hashOf } from '../../activities/store/blobs.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { resultsFolder } from '../../artifacts-schema/evaluation-text.ts';
import { StudyManifest } from '../../artifacts-schema/study/manifest.ts';
import type { StudyReport } from '../../artifacts-schema/study/report.ts';
import { StudyFile } from '../../artifacts-schema/study/spec.ts';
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

const open = async () => new Evaluations(await openStore(readSettings()));

/** `files` are by name: report.json, report.md, report.html and episodes.csv. */
export type Reported = { report: StudyReport; files: Record<string, string> };

function reported(findings: Findings): Reported {
  const report = analyse(findings);
  return { report, files: reportFiles(report, findings.episodes) };
}

/** As it stands now. `name` is a study's name, or the id of a study or of a suite's run. */
export async function reportStudy(name: string): Promise<Reported> {
  const evaluations = await open();
  return reported(await findingsOf(evaluations.store, await readStudy(evaluations, name)));
}

/** Refuses a malformed file without starting the stack, and gives the study's name. */
export const checkStudyFile = async (path: string): Promise<string> =>
  (await SpecFile.read(path, StudyFile)).content.study_id;

const manifestIn = (folder: string) => join(folder, 'study-manifest.json');

/** The name or id of the study that a person means by either, a plan's folder or a spec. Nothing for an unplanned spec. */
export async function studyNamedBy(given: string): Promise<string | undefined> {
  const evaluations = await open();
  if (await findStudy(evaluations, given)) return given;
  const path = resolve(given);
  const planned = [manifestIn(path), ...(path === manifestIn(join(path, '..')) ? [path] : [])];
  for (const file of planned) {
    if (!(await isFile(file))) continue;
    const { content } = await SpecFile.read(file, StudyManifest);
    const id = studyIdOf(content.name, hashOf(Buffer.from(JSON.stringify(content))));
    if (!content.runnable || (await evaluations.find(id))) return content.runnable ? id : content.name;
    throw new UsageError(`${file} was changed, or planned in another home. Plan the study again.`);
  }
  if (!(await isFile(path))) return given;
  const found = await findStudy(evaluations, await checkStudyFile(path));
  // Another file may have had the same study_id.
  return found?.plan.specs[0]?.frozen[0]?.path === path ? found.id : undefined;
}

export type ReportOptions = { out?: string; results?: string[]; taskList?: string; baseline?: string };

/** A folder that is no study's is taken for a result tree. */
export async function writeReport(
  given: string | undefined,
  { results = [], taskList, baseline, out }: ReportOptions,
) {
  const evaluations = await open();
  const name = given === undefined ? undefined : ((await studyNamedBy(given)) ?? given);
  const isTree =
    name !== undefined && !(await findStudy(evaluations, name)) && name === given && (await isFolder(name));
  const trees = [...(isTree ? [name] : []), ...results];
  const study = name === undefined || isTree ? undefined : await readStudy(evaluations, name);
  const own = study && (await findingsOf(evaluations.store, study));
  const theirs = trees.length > 0 ? await treeFindings(trees, taskList) : undefined;
  const findings = own && theirs ? withTrees(own, theirs) : (own ?? theirs);
  if (!findings) throw new UsageError('Name a study, or a result tree with --results.');
  const { report, files } = reported({ ...findings, baseline });
  // The study's own folder keeps the analysis that was planned.
  const isAsPlanned = trees.length === 0 && baseline === undefined;
  const folder = resolve(
    out ?? (isAsPlanned ? study?.state.out : undefined) ?? join(resultsFolder, 'report'),
  );
  await writeFiles(folder, files);
  return { report, out: folder };
}

/** Gives the path of the spec. */
export async function writeQuickStudy({ out, ...quick }: Quick & { out: string }): Promise<string> {
  await writeFiles(out, { 'study.yaml': stringify(await quickSpec(quick)) });
  return join(out, 'study.yaml');
}
