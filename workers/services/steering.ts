import { setTimeout as delay } from 'node:timers/promises';
import { findRun, openRuns } from '../../activities/run/open-runs.ts';
import type { RunLog } from '../../activities/run/run-log.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../../artifacts-schema/operations/runs.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import type { Stack } from '../stack/stack.ts';
import { provideAgain } from './secrets.ts';

// A desktop or server that is away must not hold up the others, or the person.
const patienceMs = 5000;

const tryFor = <T>(attempt: Promise<T>): Promise<T | undefined> =>
  Promise.race([attempt.catch(() => undefined), delay(patienceMs, undefined, { ref: false })]);

async function endPause({ call }: AgentConnection): Promise<boolean> {
  const { pause } = await call('pauseState', {});
  return pause !== undefined && (await call('resume', { pause: pause.id })).resumed;
}

export function steeringService(
  stack: Stack,
  caller: Caller,
): Pick<Handlers<typeof runOperations>, 'stop' | 'resume'> {
  const { desktops, temporal, work } = stack;

  async function select(id: string | undefined): Promise<RunLog[]> {
    const logs = id === undefined ? await openRuns(work.records) : [await findRun(work.records, id)];
    return logs.filter(({ standing }) => !standing.receipt);
  }

  /** Whether it succeeded by any way to that desktop. */
  async function onDesktop(id: string, act: (agent: AgentConnection) => Promise<boolean>): Promise<boolean> {
    const ways = desktops.all().filter((desktop) => desktop.id === id);
    return (await Promise.all(ways.map(({ agent }) => tryFor(agent().then(act))))).includes(true);
  }

  /** Each of the three is enough by itself, and each works when the other two cannot. */
  async function stopRun(log: RunLog): Promise<string> {
    const { desktop, holder } = log.request;
    await Promise.all([
      onDesktop(desktop, async ({ call }) => (await call('stop', { lease: holder })).stopped),
      log.append({ kind: 'ended', cause: 'stopped', reason: 'Someone stopped the run.' }),
      tryFor(temporal.workflow.getHandle(holder).cancel()),
    ]);
    return holder;
  }

  return {
    async stop({ id, target }) {
      const stopDriver = async ({ call }: AgentConnection) => (await call('stop', {})).stopped;
      const [stopped, another] = await Promise.all([
        select(id).then((logs) => Promise.all(logs.map(stopRun))),
        // Needs no store, and reaches a run of another home.
        id === undefined && target !== undefined && tryFor(desktops.agent(target, caller).then(stopDriver)),
      ]);
      return { stopped: stopped.length === 0 && another ? [`the run on ${target}`] : stopped };
    },

    async resume({ id, target, secrets }) {
      const resumed = new Set<string>();
      for (const { request, standing } of await select(id)) {
        const { holder, revision, desktop } = request;
        const secretsNeeded = await provideAgain(work, caller, holder, revision, secrets);
        if (secretsNeeded.length > 0) return { secretsNeeded };
        if ((await onDesktop(desktop, endPause)) || standing.wait?.kind === 'secret') resumed.add(holder);
      }
      const targeted = id === undefined && target !== undefined;
      if (targeted && (await tryFor(desktops.agent(target, caller).then(endPause))))
        resumed.add(`the desktop ${target}`);
      return { resumed: [...resumed] };
    },
  };
}
