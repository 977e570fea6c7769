import type { Exit, Progress } from '../../artifacts-schema/run-progress.ts';
import type { Minds } from '../agent/consult.ts';
import { improvise, orConsult } from '../agent/improvise.ts';
import { currentWorkflow, discreetly, unauthorized } from './activity.ts';
import { Attendance, type Errand, type Site } from './attendance.ts';
import { check } from './checking.ts';
import { begin, choose, outlastPause, take } from './errands.ts';
import { closeRun, resultOf } from './receipt.ts';
import type { RunLog } from './run-log.ts';
import { Tenancy } from './tenancy.ts';

/** The activities of one desktop's task queue. All are safe to repeat. */
export function createDesktopActivities(wiring: Omit<Site, 'tenancy'> & Minds) {
  const site = { ...wiring, tenancy: new Tenancy() };

  async function logOfCaller(): Promise<RunLog> {
    const log = await site.records.log(currentWorkflow().workflowId);
    if (log?.request.desktop !== site.desktop) throw unauthorized();
    return log;
  }

  /** The first execution to come for a request is the only one that may use it. */
  async function authorize(startedAt?: string): Promise<RunLog> {
    const log = await logOfCaller();
    const execution = currentWorkflow().runId;
    await log.append({ kind: 'claimed', execution, startedAt }, () => !log.standing.execution);
    if (log.standing.execution !== execution) throw unauthorized();
    return log;
  }

  async function leave({ request: { runId }, standing }: RunLog): Promise<void> {
    if (!standing.receipt) throw unauthorized();
    site.provisions.delete(runId);
    wiring.models.forget(runId);
    await site.tenancy.leave(runId);
  }

  /** Whichever activity sees the run end also closes it, which saves two round trips through Temporal. */
  const attend = (errands: [Errand, ...Errand[]], startedAt?: string): Promise<Progress> =>
    discreetly(async (signal) => {
      const log = await authorize(startedAt);
      const attendance = new Attendance(site, log, signal);
      if (!log.standing.baseline && !log.standing.receipt) await attendance.awaitDesktop();
      const progress = await attendance.seeAll(errands);
      if (progress.status !== 'ended') return progress;
      const result = resultOf(await closeRun(site.records, log, 'finished'));
      await leave(log);
      return { ...progress, result };
    });

  return {
    beginRun: (startedAt: string) => attend([begin], startedAt),
    chooseStep: () => attend([choose]),
    /** The first step also finds the start, and the last checks the result, which saves two round trips more. */
    takeStep: ({ step, visit }: Pick<Exit, 'step' | 'visit'>, startedAt?: string) =>
      attend([begin, orConsult(take(step, visit), wiring), check], startedAt),
    improvise: () => attend([improvise(wiring)]),
    checkRun: () => attend([check]),
    awaitPauseEnd: () => attend([outlastPause]),

    endPause: (pause: string): Promise<void> =>
      discreetly(async () => {
        if ((await authorize()).standing.receipt) return;
        await (await site.agent()).call('resume', { pause });
      }),

    /** For a batch, which holds the lease from row to row so that the stop key is never missed. */
    releaseDesktop: (): Promise<void> => discreetly(() => site.tenancy.release(currentWorkflow().workflowId)),

    leaveDesktop: (): Promise<void> => discreetly(async () => leave(await logOfCaller())),
  };
}
export type DesktopActivities = ReturnType<typeof createDesktopActivities>;
