import type { PlannedStudy } from '../artifacts-schema/operations/studies.ts';
import type { StudyReport } from '../artifacts-schema/study/report.ts';
import { table } from './output.ts';
import { shellLine } from './shell.ts';

export function planText({ name, summary, gaps, out, argv }: PlannedStudy): string {
  const firstOfEach = gaps.filter((gap) => gap === gaps.find(({ code }) => code === gap.code));
  const lines = firstOfEach.map(({ severity, code, tasks: [task, ...others], message }) => {
    const where =
      task === undefined ? '' : ` in ${task}${others.length > 0 ? ` and ${others.length} more` : ''}`;
    return `  ${severity} ${code}${where}: ${message}`;
  });
  return [
    ...summary,
    ...lines,
    ...(gaps.length > lines.length
      ? [`  readiness.md has ${gaps.length - lines.length} more of these kinds.`]
      : []),
    `The plan is in ${out}`,
    ...(argv ? [`Run it with "reprise study run ${name}", or with:`, shellLine(argv)] : []),
  ].join('\n');
}

export async function reportText(report: StudyReport, out?: string): Promise<string> {
  const { headlineSections, summaryOf } = await import('../workers/client/studies.ts');
  const tables = headlineSections(report).map(
    ({ title, note, header, rows }) => `${title}. ${note}\n${table([header, ...rows])}`,
  );
  return [summaryOf(report).join('\n'), ...tables, ...(out ? [`The report is in ${out}`] : [])].join('\n\n');
}
