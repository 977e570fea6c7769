import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Progress } from '../../artifacts-schema/run-progress.ts';
import { deadEnd, exitsOf, hasSucceeded, mostFaults } from './route.ts';
import type { RunLog } from './run-log.ts';
import type { Standing } from './standing.ts';

export const isOver = ({ ended, judgement, receipt, stuck, faults }: Standing): boolean =>
  Boolean(ended ?? judgement ?? receipt) || stuck?.status === 'halted' || faults.length >= mostFaults;

/** What the workflow is told, and so what its history holds. */
export function progressOf(pack: Pack, { standing, head }: RunLog): Progress {
  const anchors = { log: head, audit: standing.audit };
  if (isOver(standing) || deadEnd(pack, standing)) return { ...anchors, status: 'ended' };
  if (standing.stuck || hasSucceeded(pack, standing)) return { ...anchors, status: 'walked' };
  const exits = exitsOf(pack, standing).map(({ id, summary }) => ({
    step: id,
    visit: standing.nextVisitTo(id),
    summary,
  }));
  return { ...anchors, status: 'ready', exits };
}
