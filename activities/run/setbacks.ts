import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { StepVerdict } from '../../artifacts-schema/operations/steps.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Session } from './attendance.ts';
import { diversionTo, signsFor } from './diversions.ts';

export type Setback = Extract<StepVerdict, { status: 'halted' | 'interrupted' | 'diverted' }>;

export async function contextWithSigns({ pack, log, contextFor }: Session, steps: Step[] = []) {
  const signs = signsFor(pack, log, steps[0]);
  return { ...(await contextFor([steps, signs])), signs };
}

export async function meet(
  { pack, log, signal }: Session,
  setback: Setback,
  when: string,
): Promise<Interruption | undefined> {
  if (setback.status === 'interrupted') return setback.interruption;
  signal.throwIfAborted();
  if (setback.status === 'halted')
    await log.append({ kind: 'ended', cause: 'halted', reason: `Halted ${when}: ${setback.reason}` });
  else {
    const { forks, routines } = signsFor(pack, log);
    // An attempt that timed out may have followed the sign already.
    const isOffered = [...forks, ...routines].some(({ to }) => to === setback.to);
    if (isOffered) await log.tryAppend(diversionTo(pack, log.standing, setback.to));
  }
  return undefined;
}
