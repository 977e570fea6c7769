import { describeEpisodes } from '../artifacts-schema/evaluation-text.ts';
import type { EvaluationProgress } from '../artifacts-schema/evaluation.ts';
import { callStack } from '../workers/client/session.ts';
import { stoppable } from './following.ts';
import { progress } from './output.ts';

const quietMs = 2000;

/** Tells of progress now and then, and at once of anything that needs a person. Ctrl+C stops the work. */
export function followEvaluation(start: () => Promise<string>): Promise<EvaluationProgress> {
  let told = { at: 0, note: '' };
  function onEvent({ id, status, note = '', counts }: EvaluationProgress): void {
    if (note && note !== told.note)
      progress(status === 'paused' ? `Paused: ${note} To go on, run "reprise resume ${id}".` : note);
    const isDue = Date.now() - told.at >= quietMs && counts.notRun < counts.scheduled && counts.notRun > 0;
    if (isDue) progress(`${describeEpisodes(counts)}.`);
    told = { at: isDue ? Date.now() : told.at, note };
  }
  return stoppable(start, (id) => callStack('followEvaluation', { id }, { onEvent }));
}
