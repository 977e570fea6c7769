import { join } from 'node:path';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { SuiteSummary } from '../../artifacts-schema/suite.ts';
import { updateNamed } from '../store/named.ts';
import { writePrivateFile } from '../store/private-files.ts';
import type { Store } from '../store/store.ts';
import { readRows } from './episodes.ts';
import type { Evaluation } from './evaluations.ts';
import { lastSummaryName } from './suite/suites.ts';

export async function writeFiles(folder: string, files: Record<string, string | Uint8Array>): Promise<void> {
  for (const [name, text] of Object.entries(files)) await writePrivateFile(join(folder, name), text);
}

async function studyFiles(store: Store, evaluation: Evaluation): Promise<Record<string, string>> {
  const [{ findingsOf }, { analyse }, { reportFiles }] = await Promise.all([
    import('./report/study-findings.ts'),
    import('./report/analyse.ts'),
    import('./report/report-files.ts'),
  ]);
  const findings = await findingsOf(store, evaluation);
  return reportFiles(analyse(findings), findings.episodes);
}

async function filesOf(store: Store, evaluation: Evaluation): Promise<Record<string, string>> {
  const { plan, state } = evaluation;
  if (plan.kind === 'study') return studyFiles(store, evaluation);
  if (!plan.suite) return {};
  const [{ summarise }, { suiteFiles }] = await Promise.all([
    import('./suite/summary.ts'),
    import('./suite/suite-files.ts'),
  ]);
  const rows = await readRows(store, evaluation);
  const summary = await summarise(store, evaluation, rows);
  if (state.status === 'finished')
    await updateNamed(store, SuiteSummary, lastSummaryName(plan.suite.key), () => summary);
  return suiteFiles(summary, rows);
}

/** Says why, if the files could not be written. The results are in the store all the same. */
export async function writeOutputs(store: Store, evaluation: Evaluation): Promise<string | undefined> {
  const { out } = evaluation.state;
  const files = await filesOf(store, evaluation);
  if (out === undefined) return undefined;
  return writeFiles(out, files).then(
    () => undefined,
    (error: unknown) => `The results could not be written to ${out}: ${messageOf(error)}`,
  );
}
