import type { Decision, Situation, Turn } from '../../../artifacts-schema/harness.ts';
import { contextOf, stableOf } from './context.ts';
import { instructionsFor } from './instructions.ts';

const mostPassingFailures = 3;
const mostSightings = 2;
const mostSetbacks = 3;

const isFinal = ({ ending }: Turn) => ending === 'gave up' || ending === 'failed';

/** Whether to ask a model, which one, and what. */
export function decide(situation: Situation): Decision {
  const { screen, hasStrongModel } = situation;
  const latest = situation.turns.slice(-mostPassingFailures);
  if (latest.filter(({ ending }) => ending === 'passing').length === mostPassingFailures)
    return { stop: `No plan came from ${latest.at(-1)?.said}` };

  const turns = situation.turns.filter(({ ending }) => ending !== 'passing');
  const isRepeat = (turn: Turn, index: number) =>
    turns.slice(0, index).some((earlier) => earlier.screen === turn.screen);
  const wentBadly = (turn: Turn, index: number) => turn.ending !== 'worked' || isRepeat(turn, index);
  const last = turns.at(-1);
  const strongHasTried = turns.slice(0, -1).some(wentBadly) || (last && isRepeat(last, turns.length - 1));
  if (last && isFinal(last) && (!hasStrongModel || strongHasTried))
    return {
      stop: last.ending === 'gave up' ? `The model gave up: ${last.said}` : `No plan came from ${last.said}`,
    };

  const sightings = turns.filter((turn) => turn.screen === screen).length;
  if (sightings >= mostSightings)
    return { stop: 'The model was going in circles: the same screen came up three times.' };
  if (turns.filter(({ ending }) => ending === 'setback').length >= mostSetbacks)
    return { stop: `${mostSetbacks} of the model's plans failed. The last: ${last?.setback}` };
  const model = hasStrongModel && (sightings > 0 || turns.some(wentBadly)) ? 'strong' : 'fast';
  return {
    model,
    system: instructionsFor(situation),
    stable: stableOf(situation),
    context: contextOf(situation),
  };
}
