import { ApplicationFailure, Context, log } from '@temporalio/activity';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import { describeEpisodes } from '../../../artifacts-schema/evaluation-text.ts';
import { SuiteSchedule } from '../../../artifacts-schema/suite.ts';
import { post } from '../../batch/webhook.ts';
import { currentWorkflow, discreetly, unauthorized } from '../../run/activity.ts';
import { getNamed, updateNamed } from '../../store/named.ts';
import { readRows } from '../episodes.ts';
import type { Evaluations } from '../evaluations.ts';
import { nightlyName } from './suites.ts';

type Opener = (schedule: SuiteSchedule, evaluation: string) => Promise<unknown>;

/** Such as `eval-20270102-020000-9f3c1a`. A retry comes to the same one. */
function evaluationOfCaller(startedAt: string): string {
  const stamp = new Date(startedAt).toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '-');
  return `eval-${stamp}-${currentWorkflow().runId.slice(-6)}`;
}

export function createNightlyActivities(evaluations: Evaluations, open: Opener) {
  const { store } = evaluations;

  async function scheduleOfCaller(id: string): Promise<SuiteSchedule> {
    const schedule =
      currentWorkflow().workflowId.startsWith(id) && (await getNamed(store, SuiteSchedule, nightlyName(id)));
    if (!schedule || schedule.homeQueue !== Context.current().info.taskQueue) throw unauthorized();
    return schedule;
  }

  async function note(id: string, result: string): Promise<void> {
    const last = { at: new Date().toISOString(), result };
    await updateNamed(store, SuiteSchedule, nightlyName(id), (schedule) => schedule && { ...schedule, last });
  }

  /** The failed workflow is what shows in Temporal's Web UI. */
  async function alarm(
    { name, webhook }: SuiteSchedule,
    event: 'refused' | 'regressed',
    text: string,
  ): Promise<never> {
    if (webhook)
      await post(webhook, { event, name, text }).catch((failure: unknown) => log.warn(messageOf(failure)));
    throw ApplicationFailure.nonRetryable(text, event === 'refused' ? 'Refused' : 'Regression');
  }

  return {
    /** It reads the suite's file, and takes each pack's confirmed revision, as they are now. */
    openNightly: (id: string, startedAt: string): Promise<string> =>
      discreetly(async () => {
        const [schedule, evaluation] = [await scheduleOfCaller(id), evaluationOfCaller(startedAt)];
        await open(schedule, evaluation).catch(async (error: unknown) => {
          if (!(error instanceof UsageError)) throw error;
          await note(id, error.message);
          await alarm(
            schedule,
            'refused',
            `The suite ${schedule.name} did not start. "reprise schedules" says why.`,
          );
        });
        return evaluation;
      }),

    reportNightly: (id: string, startedAt: string): Promise<void> =>
      discreetly(async () => {
        const schedule = await scheduleOfCaller(id);
        const evaluation = await evaluations.read(evaluationOfCaller(startedAt));
        const { summarise } = await import('./summary.ts');
        const { regressions, counts } = await summarise(store, evaluation, await readRows(store, evaluation));
        const found = regressions
          .map(({ case_id, message }) => ` Regression in ${case_id}: ${message}`)
          .join('');
        await note(id, `${evaluation.id}: ${describeEpisodes(counts)}.${found}`);
        if (regressions.length > 0)
          await alarm(
            schedule,
            'regressed',
            `The suite ${schedule.name} regressed in ${regressions.length} of its cases. "reprise schedules" names them.`,
          );
      }),
  };
}
export type NightlyActivities = ReturnType<typeof createNightlyActivities>;
