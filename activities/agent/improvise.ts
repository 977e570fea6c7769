import type { PlannedStep } from '../../artifacts-schema/agent.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import { stepsFrom } from '../../artifacts-schema/pack-graph.ts';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Errand, Session } from '../run/attendance.ts';
import { perform } from '../run/errands.ts';
import { progressOf } from '../run/progress.ts';
import { exitsOf, stateOf } from '../run/route.ts';
import { consult, type Minds } from './consult.ts';
import { goalAt } from './need.ts';
import { waitFor } from './stopping.ts';

type Result = Promise<Interruption | undefined>;

/** Says whether the pack has taken over. With `onlyIf`, it does only if the guard of one of those steps passes. */
async function handBack(session: Session, onlyIf?: Step[]): Promise<Interruption | boolean> {
  const { pack, log, call, signal, contextFor } = session;
  const { plan } = log.standing.agency;
  const reply = await call('handBack', { context: await contextFor(onlyIf), onlyIf }, { signal });
  if (reply.status === 'interrupted') return reply.interruption;
  if (reply.status === 'halted' && onlyIf) return false;
  const goal = goalAt(pack, log.standing);
  await log.append(
    goal
      ? { kind: 'moved', to: goal.to, reason: `The model saw the goal ${goal.id} reached.` }
      : { kind: 'handed back' },
    () => log.standing.agency.plan === plan,
  );
  return true;
}

/** The plan's windows are known to this step alone, and no sign leads away from it. */
function forPlan(session: Session): Session {
  const { pack, log, contextFor } = session;
  const windows = { ...pack.windows, ...log.standing.agency.plan?.windows };
  return {
    ...session,
    pack: { ...pack, routines: { launch: {} }, atStart: undefined, transitions: [] },
    contextFor: async (part) => ({ ...(await contextFor(part)), windows }),
  };
}

function awaitApproval(session: Session, { step, description }: PlannedStep, approval: string): Result {
  const { standing, request } = session.log;
  const message = [
    standing.agency.plan?.caution === undefined
      ? `The model plans a commit that the pack does not contain: ${description}.`
      : `The model plans this: ${description}. Its provider warns: ${JSON.stringify(standing.agency.plan.caution)}.`,
    `Its reason: ${JSON.stringify(standing.agency.plan?.reason)}.`,
    ...(stepsFrom(session.pack, [stateOf(session.pack, standing)]).some(
      ({ id, commits }) => commits && id !== step.id,
    )
      ? ["The pack's own commit is still to come, so refuse anything that would do its work."]
      : []),
    `To allow it, run "reprise approve ${request.runId} ${shortHash(approval)}".`,
  ].join(' ');
  return waitFor(session, { kind: 'approval', message }, async () => standing.agency.approvals.has(approval));
}

async function takePlanned(session: Session, planned: PlannedStep): Result {
  const { pack, log, call, signal, contextFor } = session;
  const { standing, request } = log;
  const { step, approval, retargets, description } = planned;
  if (step.commits && request.rehearse) {
    await log.append({
      kind: 'ended',
      cause: 'rehearsed',
      reason: `This was a rehearsal. It stopped before a planned commit: ${description}.`,
    });
    return undefined;
  }
  if (approval !== undefined && !standing.agency.approvals.has(approval))
    return awaitApproval(session, planned, approval);
  // The pack's own step must not find an untaught window excused.
  const released =
    retargets && (await call('handBack', { context: await contextFor(undefined) }, { signal }));
  if (released && released.status === 'interrupted') return released.interruption;
  const interruption = await perform(forPlan(session), step, standing.nextVisitTo(step.id));
  const { agency } = standing;
  if (interruption ?? (!agency.plan || agency.due === planned || goalAt(pack, standing))) return interruption;
  const handed = await handBack(
    session,
    !agency.due && agency.plan?.next === 'resume' ? undefined : exitsOf(pack, standing),
  );
  return typeof handed === 'boolean' ? undefined : handed;
}

/** A step that halts asks the model at once, which saves a round trip through Temporal. Its plan is taken as usual. */
export const orConsult =
  (errand: Errand, minds: Minds): Errand =>
  async (session) => {
    const interruption = await errand(session);
    const { trouble, turns } = session.log.standing.agency;
    return interruption ?? (trouble && turns.length === 0 ? improvise(minds)(session) : undefined);
  };

/** The next thing that a run in a model's hands has to do: one planned step, or one question to the model. */
export const improvise =
  (minds: Minds): Errand =>
  async (session) => {
    const { pack, log } = session;
    const { agent } = log.request;
    const { agency } = log.standing;
    if (!agent || progressOf(pack, log).status !== 'planning') return undefined;
    if (agency.due) return takePlanned(session, agency.due);
    const isFinished = () => !agency.due && (agency.plan?.next === 'done' || agency.plan?.next === 'resume');
    const interruption = isFinished() ? undefined : await consult(session, minds, agent);
    if (interruption ?? !isFinished()) return interruption;
    const handed = await handBack(session);
    return typeof handed === 'boolean' ? undefined : handed;
  };
