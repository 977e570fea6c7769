import { setTimeout as delay } from 'node:timers/promises';
import { findRun } from '../../activities/run/find-run.ts';
import { openRuns } from '../../activities/run/open-runs.ts';
import type { RunLog } from '../../activities/run/run-log.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../../artifacts-schema/operations/runs.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { resumeSignalName } from '../../artifacts-schema/run-progress.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import type { Stack } from '../stack/stack.ts';
import { provideKeysAgain } from './agent.ts';
import { provideAgain } from './secrets.ts';

/** A run or a batch that has, or wants, a turn at some desktops. */
type Holding = { holder: string; revision: Hash; desktops: string[]; logs: RunLog[]; pause?: string };

// A desktop or server that is away must not hold up the others, or the person. The attempt goes on.
const desktopMs = 5000;
const temporalMs = 500;

const tryFor = <T>(patienceMs: number, attempt: Promise<T>): Promise<T | undefined> =>
  Promise.race([attempt.catch(() => undefined), delay(patienceMs, undefined, { ref: false })]);

async function endPause({ call }: AgentConnection): Promise<boolean> {
  const { pause } = await call('pauseState', {});
  return pause !== undefined && (await call('resume', { pause: pause.id })).resumed;
}

export function steeringService(
  stack: Stack,
  caller: Caller,
): Pick<Handlers<typeof runOperations>, 'stop' | 'pause' | 'resume'> {
  const { desktops, temporal, work } = stack;

  /** To name a row is to name its batch. */
  async function select(id: string | undefined): Promise<Holding[]> {
    const [runs, batches] = await Promise.all([openRuns(work.records), work.batches.allOpen()]);
    const open = runs.filter(({ standing }) => !standing.receipt);
    const singles = open.filter(
      ({ request }) => !batches.some(({ plan }) => plan.batchId === request.holder),
    );
    const holdings = [
      ...singles.map((log) => ({ ...log.request, desktops: [log.request.desktop], logs: [log] })),
      ...batches.map(({ plan: { batchId: holder, revision, lanes }, state: { pause } }) => {
        const logs = open.filter(({ request }) => request.holder === holder);
        return { holder, revision, desktops: lanes.map(({ desktop }) => desktop), logs, pause };
      }),
    ];
    if (id === undefined) return holdings;
    const holder = (await work.batches.find(id)) ? id : (await findRun(work.records, id)).request.holder;
    return holdings.filter((holding) => holding.holder === holder);
  }

  /** Whether it succeeded by any way to any of them. */
  async function onDesktops(
    ids: string[],
    act: (agent: AgentConnection) => Promise<boolean>,
  ): Promise<boolean> {
    const ways = desktops.all().filter(({ id }) => ids.includes(id));
    return (await Promise.all(ways.map(({ agent }) => tryFor(desktopMs, agent().then(act))))).includes(true);
  }

  /** The agent, the store and Temporal are each told, and each is enough when the other two are away. */
  async function stop({ holder, desktops, logs }: Holding): Promise<string> {
    await Promise.all([
      onDesktops(desktops, async ({ call }) => (await call('stop', { lease: holder })).stopped),
      work.batches.change(holder, { status: 'stopped' }),
      ...logs.map((log) =>
        log.append({ kind: 'ended', cause: 'stopped', reason: 'Someone stopped the run.' }),
      ),
      tryFor(temporalMs, temporal.workflow.getHandle(holder).cancel()),
    ]);
    return holder;
  }

  async function resume({ holder, desktops, logs, pause }: Holding): Promise<boolean> {
    const unpaused = await onDesktops(desktops, endPause);
    if (pause) await temporal.workflow.getHandle(holder).signal(resumeSignalName, pause);
    return unpaused || Boolean(pause) || logs.some(({ standing }) => standing.wait?.kind === 'secret');
  }

  return {
    async stop({ id, target }) {
      const stopDriver = async ({ call }: AgentConnection) => (await call('stop', {})).stopped;
      const [stopped, another] = await Promise.all([
        select(id).then((holdings) => Promise.all(holdings.map(stop))),
        // Needs no store, and reaches a run of another home.
        id === undefined &&
          target !== undefined &&
          tryFor(desktopMs, desktops.agent(target, caller).then(stopDriver)),
      ]);
      return { stopped: stopped.length === 0 && another ? [`the run on ${target}`] : stopped };
    },

    async pause({ id }) {
      const pause = async ({ holder: lease, desktops }: Holding) =>
        (await onDesktops(desktops, async ({ call }) => (await call('pause', { lease })).paused))
          ? [lease]
          : [];
      return { paused: (await Promise.all((await select(id)).map(pause))).flat() };
    },

    async resume({ id, target, secrets }) {
      const resumed = new Set<string>();
      for (const holding of await select(id)) {
        const { holder, revision } = holding;
        const secretsNeeded = await provideAgain(work, caller, holder, revision, secrets);
        if (secretsNeeded.length > 0) return { secretsNeeded };
        for (const log of holding.logs) await provideKeysAgain(work, caller, log.request.agent);
        if (await resume(holding)) resumed.add(holder);
      }
      const targeted = id === undefined && target !== undefined;
      if (targeted && (await tryFor(desktopMs, desktops.agent(target, caller).then(endPause))))
        resumed.add(`the desktop ${target}`);
      return { resumed: [...resumed] };
    },
  };
}
