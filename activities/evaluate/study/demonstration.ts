import { extent } from 'd3-array';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { Narration, transcriptOf } from '../../../artifacts-schema/narration.ts';
import type { HumanCost } from '../../../artifacts-schema/study/manifest.ts';
import { Trace } from '../../../artifacts-schema/trace.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { Lack } from './gaps.ts';

/** What a study needs to know of a trace, which is too large to keep. */
export type Demonstration = Pick<Trace, 'task' | 'parameters' | 'instruction'> & {
  hash: Hash;
  seconds: number;
};
type Cost = Omit<HumanCost, 'pack'>;

function secondsAcross(times: number[]): number {
  const [first = 0, last = 0] = extent(times);
  return Math.round(last - first) / 1000;
}

/** Nothing for the trace of an imported pack, since recordings are not exported. */
export async function readDemonstration(store: Store, hash: Hash): Promise<Demonstration | undefined> {
  try {
    const { task, parameters, instruction, events } = await getArtifact(store, Trace, hash);
    return {
      hash,
      task,
      parameters,
      instruction,
      seconds: secondsAcross(events.map(({ timeMs }) => timeMs)),
    };
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

export const demonstrationCost = ({ hash, task, seconds }: Demonstration): Cost => ({
  ...{ activity: 'demonstration', artifact: hash, overlaps: false },
  ...(task?.scripted
    ? { seconds: null, method: 'a script demonstrated it' }
    : { seconds, method: "from the recording's first event to its last" }),
});

const wordsOf = (text = '') => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** Only what a person said as they worked is narration. Typed notes and the task's own instruction are not. */
export async function narrationCost(
  store: Store,
  hash: Hash,
  { task, instruction }: Demonstration,
): Promise<Cost> {
  const narration = await getArtifact(store, Narration, hash);
  const segments = transcriptOf(narration) ?? [];
  const said = wordsOf(segments.map(({ text }) => text).join(''));
  const fault =
    (task?.scripted && 'a script made the demonstration') ||
    (!narration.audio && 'it has no recorded speech') ||
    ((said === '' || said === wordsOf(instruction)) && 'it says nothing but the instruction');
  if (fault)
    throw new Lack(
      'narration_not_human',
      `The narration is not a person's: ${fault}. Record it with --narrate.`,
    );
  const times = segments.flatMap(({ during }) => (during ? [during.startMs, during.endMs] : []));
  return {
    ...{
      activity: 'narration',
      artifact: hash,
      overlaps: true,
      seconds: times.length > 0 ? secondsAcross(times) : null,
    },
    method: 'from the first word to the last, during the demonstration',
  };
}
