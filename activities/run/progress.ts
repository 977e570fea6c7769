import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Progress } from '../../artifacts-schema/run-progress.ts';
import { canVerify } from '../../artifacts-schema/can-verify.ts';
import { agentsTurn } from '../agent/need.ts';
import { deadEnd, exitsOf, hasFailed, hasSucceeded, mostFaults } from './route.ts';
import type { RunLog } from './run-log.ts';
import type { Standing } from './standing.ts';

export const isOver = ({ ended, judgement, receipt, stuck, faults, returnedFrom }: Standing): boolean =>
  Boolean(ended ?? judgement ?? receipt) ||
  returnedFrom === 'look-up' ||
  stuck?.status === 'halted' ||
  faults.length >= mostFaults;

/** What the workflow is told, and so what its history holds. */
export function progressOf(pack: Pack, { standing, head }: RunLog): Progress {
  const anchors = { log: head, evidence: standing.steps.at(-1)?.evidence, audit: standing.audit };
  if (isOver(standing)) return { ...anchors, status: 'ended' };
  // An application that says it refused may have written all the same.
  const askData = hasFailed(pack, standing) && standing.hasCommitted && !standing.judgedUnseen;
  if (askData && standing.baseline && pack.verifiers.some(canVerify)) return { ...anchors, status: 'walked' };
  const summary = agentsTurn(pack, standing);
  if (summary) return { ...anchors, status: 'planning', summary };
  if (deadEnd(pack, standing)) return { ...anchors, status: 'ended' };
  if (!standing.baseline && standing.calls.length === 0) return { ...anchors, status: 'starting' };
  if (standing.stuck && (!standing.baseline || standing.judgedUnseen)) return { ...anchors, status: 'ended' };
  if (standing.stuck || hasSucceeded(pack, standing)) return { ...anchors, status: 'walked' };
  const exits = exitsOf(pack, standing).map(({ id, summary }) => ({
    step: id,
    visit: standing.nextVisitTo(id),
    summary,
  }));
  return { ...anchors, status: 'ready', exits };
}
