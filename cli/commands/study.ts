import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { describeEpisodes, resultsFolder } from '../../artifacts-schema/evaluation-text.ts';
import type { PlannedStudy } from '../../artifacts-schema/operations/studies.ts';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import type { StudyOptions } from '../../artifacts-schema/study/spec.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { callStack } from '../../workers/client/session.ts';
import type { ReportOptions } from '../../workers/client/studies.ts';
import { dollars } from '../agent-options.ts';
import { assignment, collect } from '../assignments.ts';
import { followEvaluation } from '../evaluation-following.ts';
import { throughRestarts } from '../following.ts';
import { progress, type Report, reporting, table } from '../output.ts';
import { shellLine } from '../shell.ts';
import { planText, reportText } from '../study-text.ts';
import { withPlaceOptions } from './eval.ts';

type PlanOptions = Partial<Omit<StudyOptions, 'file' | 'packs' | 'capUsd'>> & {
  pack?: Record<string, string>;
  maxCost?: number;
};
type RunOptions = { maxCost?: number; redoLost?: true };

const client = () => import('../../workers/client/studies.ts');

async function planned(spec: string, given: PlanOptions): Promise<PlannedStudy> {
  const { pack: packs = {}, only = [], maxCost: capUsd, out, tasks } = given;
  const { target, sandboxes, repetitions, model, effort, harness } = given;
  const file = resolve(spec);
  await (await client()).checkStudyFile(file);
  return callStack('planStudy', {
    ...{ file, packs, only, capUsd, target, sandboxes, repetitions, model, effort, harness },
    ...{ out: out && resolve(out), tasks: tasks && resolve(tasks) },
  });
}

async function plan(spec: string, { strict, ...options }: PlanOptions & { strict?: true }): Promise<Report> {
  const study = await planned(spec, options);
  const { summary: _, ...json } = study;
  return {
    json: { ...json, command: study.argv && shellLine(study.argv) },
    text: planText(study),
    exitCode: strict && !study.ready ? exitCodes.failed_execution : 0,
  };
}

/** Failed tasks are results. The command fails only if the study lacks some. */
async function runPlanned(name: string, { maxCost: capUsd, redoLost }: RunOptions): Promise<Report> {
  const { id, status, note, out, counts } = await followEvaluation(async () => {
    const started = await throughRestarts(() => callStack('startStudy', { name, capUsd, redoLost }));
    progress(
      `Running ${started.episodes} episodes on ${started.targets.join(', ')} as ${started.id}. ${started.url ?? ''}`.trim(),
    );
    return started.id;
  });
  if (note) progress(note);
  if (status === 'capped') progress(`To go on, run "reprise study run ${id} --max-cost DOLLARS".`);
  if (counts.infrastructure > 0)
    progress(`To make the lost episodes again, run "reprise study run ${id} --redo-lost".`);
  const { report } = await (await client()).reportStudy(id);
  const isWhole = status === 'finished' && counts.infrastructure === 0 && !note;
  return {
    json: { ...report, out },
    text: await reportText(report, out),
    exitCode: status === 'stopped' ? exitCodes.canceled : Number(!isWhole),
  };
}

async function run(given: string, options: RunOptions): Promise<Report> {
  const named = await (await client()).studyNamedBy(given);
  return runPlanned(named ?? (await planned(given, {})).name, options);
}

async function quick(
  task: string,
  { conditions, pack, ...options }: Omit<PlanOptions, 'pack'> & { conditions?: string; pack?: string },
): Promise<Report> {
  const name = newWorkflowId('quick');
  const out = resolve(options.out ?? join(resultsFolder, name));
  const spec = await (
    await client()
  ).writeQuickStudy({ name, out, task: resolve(task), pack, conditions: conditions?.split(',') });
  const study = await planned(spec, { ...options, out });
  if (!study.runnable) throw new UsageError(planText(study));
  progress(study.summary.join('\n'));
  return runPlanned(study.id, {});
}

async function report(given: string | undefined, options: ReportOptions): Promise<Report> {
  const { report: found, out } = await (await client()).writeReport(given, options);
  return { json: { ...found, out }, text: await reportText(found, out) };
}

async function list(): Promise<Report> {
  const studies = await (await import('../../workers/client/evaluations.ts')).listEvaluations('study');
  const rows = studies.map(({ id, name, status, counts, note = '' }) => [
    id,
    name,
    status,
    `${describeEpisodes(counts)}. ${note}`,
  ]);
  const none = 'There are no studies. Plan one with "reprise study plan SPEC".';
  return {
    json: { studies },
    text: rows.length > 0 ? table([['ID', 'NAME', 'STATUS', 'EPISODES'], ...rows]) : none,
  };
}

const withPlanOptions = (command: Command) =>
  withPlaceOptions(command)
    .option('--out <folder>', `where the plan and the report go (default: under ${resultsFolder})`)
    .option('--model <provider/name>', 'the model of every condition that has one')
    .option('--effort <effort>', 'how hard that model thinks')
    .option('--harness <hash>', 'a stored harness, such as one that a campaign promoted')
    .option('--max-cost <dollars>', 'start no episode that could take the cost past this', dollars);

export function addStudyCommands(program: Command): void {
  const study = program.command('study').description('compare conditions on held-out tasks');
  withPlanOptions(
    study.command('plan <spec>').description('freeze a study, schedule it, and say what it lacks'),
  )
    .option('--strict', 'fail on any gap')
    .option(
      '--pack <key=name>',
      'the pack for FAMILY, ROLE or FAMILY:ROLE, as NAME or NAME@REVISION (repeatable)',
      assignment,
    )
    .option('--tasks <folder>', 'where to look for tasks that have no path')
    .option(
      '--only <id>',
      'keep this task, family, condition or drift, and no other of its kind (repeatable)',
      collect,
    )
    .action(reporting(plan));
  study
    .command('run <study>')
    .description('run the episodes that have no result; a study is its name, id, spec or folder')
    .option('--max-cost <dollars>', 'a new cap', dollars)
    .option('--redo-lost', 'also make again the episodes that infrastructure lost')
    .action(reporting(run));
  study
    .command('report [study]')
    .description('analyse a study as it stands, or result trees of OSWorld and Windows Agent Arena')
    .option('--out <folder>', "where the report goes (default: the study's folder)")
    .option('--results <[label=]folder>', 'a result tree, as a condition (repeatable)', collect)
    .option('--task-list <file>', 'the tasks that each tree should have, such as test_all.json')
    .option('--baseline <condition>', 'the one that the others are compared with')
    .action(reporting(report));
  withPlanOptions(
    study.command('quick <task>').description('compare conditions on one task file, with no spec'),
  )
    .option('--pack <name>', "the pack (default: the name of the task's family)")
    .option('--conditions <modes>', 'with commas between (default: baseline,trace,compiled,model_free)')
    .action(reporting(quick));
  study.command('list').description('list the studies that can run, newest first').action(reporting(list));
}
