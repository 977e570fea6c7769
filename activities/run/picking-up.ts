import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { StepVerdict } from '../../artifacts-schema/operations/steps.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { canVerify } from '../../artifacts-schema/can-verify.ts';
import { judgeData } from '../verify/judge.ts';
import type { Session } from './attendance.ts';
import { judging, lateWriteMs, noteBaseline } from './checking.ts';
import { moveFor, stepsAhead, stepsBehind } from './next-move.ts';
import { isOver } from './progress.ts';
import { contextWithSigns, meet } from './setbacks.ts';

/** Enters in the log a commit that the run did not send. */
async function notePersons({ log, call }: Session, step: Step, verdict: StepVerdict): Promise<void> {
  const { id, summary, commits, to, action } = step;
  const report = { sent: false, timing: { guardMs: 0, actionMs: 0, effectMs: 0 } };
  const visit = { step: id, visit: log.standing.nextVisitTo(id), summary, commits };
  await log.tryAppend({
    kind: 'step',
    ...visit,
    to,
    action,
    verdict,
    report,
    frames: {},
    audit: await call('auditHead', {}),
  });
}

/** After a pause or a routine, finds where the work stands. `same` means that `step` is still the next. */
export async function pickUp(session: Session, step: Step): Promise<Interruption | 'same' | undefined> {
  const { log, pack, call, signal } = session;
  const { standing } = log;
  if (!standing.disturbedBy || !standing.baseline || standing.doubt || standing.calls.length > 0)
    return 'same';
  const [behind, ahead] = [stepsBehind(pack, standing, step), stepsAhead(pack, step)];
  const byPerson = standing.disturbedBy === 'person';
  const context = await contextWithSigns(session, [...ahead, ...behind]);
  const reply = await call('recognise', { context, behind, ahead, byPerson }, { signal });
  if (reply.status !== 'done') return meet(session, reply, `before step ${step.id}`);
  const askData = byPerson && pack.verifiers.some(canVerify) && !log.request.sharesData;
  const waitMs = reply.found.kind === 'same' ? 0 : lateWriteMs;
  const data = askData
    ? await judgeData(call, { ...(await judging(session, standing.baseline)), waitMs })
    : undefined;
  const move = moveFor(pack, standing, ahead, reply.found, data);
  // Logging in may have written to the data that the verifiers watch.
  if (!move && !byPerson && standing.returnedFrom === 'log-in' && !standing.hasCommitted)
    await noteBaseline(session);
  if (!move) return isOver(standing) ? undefined : 'same';
  const reason = 'A person may have done it while the run was paused.';
  if ('event' in move) await log.tryAppend(move.event);
  else if ('made' in move) await notePersons(session, move.made, { status: 'done' });
  else await notePersons(session, move.doubted, { status: 'unknown', reason });
  return undefined;
}
