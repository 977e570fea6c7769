import { setTimeout as delay } from 'node:timers/promises';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { Wait } from '../../artifacts-schema/run.ts';
import type { Session } from '../run/attendance.ts';
import { goalAt } from './need.ts';

// Nothing announces a stop or an approval to an activity that is sending no input.
const lookAgainMs = 200;

/** Ends the run, giving what first went wrong and then why no model put it right. */
export async function halt({ pack, log, signal }: Session, why: string): Promise<undefined> {
  signal.throwIfAborted();
  const { trouble } = log.standing.agency;
  const step = pack.transitions.find(({ id }) => id === trouble?.step);
  const goal = goalAt(pack, log.standing);
  const place = goal ? ` at the goal ${goal.id}` : step ? ` at step ${step.id} (${step.summary})` : '';
  const reason = [`Halted${place}:`, trouble?.reason, why].filter(Boolean).join(' ');
  await log.append({ kind: 'ended', cause: 'halted', reason });
  return undefined;
}

async function stopAtDesktop({ log, call }: Session, signal: AbortSignal): Promise<Interruption> {
  for (;;) {
    await delay(lookAgainMs, undefined, { signal });
    const reply = await call('waitUntilClear', { lease: log.request.holder }, { signal });
    if (reply.status !== 'clear') return reply.interruption;
  }
}

/** Aborts `work` if the stop key is pressed meanwhile, and says so. */
export async function unlessStopped<T>(session: Session, work: (signal: AbortSignal) => Promise<T>) {
  const over = new AbortController();
  const signal = AbortSignal.any([session.signal, over.signal]);
  let stop: Interruption | undefined;
  stopAtDesktop(session, signal).then(
    (interruption) => {
      stop = interruption;
      over.abort();
    },
    // A lost connection shows at the next step.
    () => {},
  );
  const result = await work(signal).finally(() => over.abort());
  return { result, stop };
}

/** Says what the run waits for, until that is over or the run is. */
export async function waitFor(
  session: Session,
  wait: Wait,
  isOver: () => Promise<boolean>,
): Promise<Interruption | undefined> {
  const { log } = session;
  await log.append({ kind: 'waiting', wait }, () => log.standing.wait?.message !== wait.message);
  const { stop } = await unlessStopped(session, async (signal) => {
    while (!signal.aborted && (await log.refresh()) && !log.standing.ended && !(await isOver()))
      await delay(lookAgainMs);
  });
  return stop;
}
