import { z } from 'zod';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Play } from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import { Trace } from '../../../artifacts-schema/trace.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { type Exited, runProgram } from './programs.ts';
import { lostTo, type Sitting } from './sitting.ts';

const marker = 'REPRISE_EPISODE';
export const commandMarker = ({ id }: Sitting): string => `${marker}=${id}`;

const count = z.int().nonnegative();

/** What an external agent may print, one JSON object on a line. Any other output is ignored. */
const Remark = z
  .object({
    action: z.string(),
    thought: z.string(),
    claim: z.enum(['done', 'halted', 'infeasible']),
    reason: z.string(),
    modelCalls: count,
    recoveries: count,
    costUsd: z.number().nonnegative(),
    modelMs: z.number().nonnegative(),
  })
  .partial();
type Remark = z.infer<typeof Remark>;

function remarkIn(line: string): Remark[] {
  try {
    return [Remark.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

function playOf({ code, ending, output }: Exited): Play {
  const remarks = output.split('\n').flatMap(remarkIn);
  const trajectory = remarks.flatMap(({ action, thought }) =>
    action === undefined ? [] : { action, thought, status: 'done' as const, frames: {} },
  );
  const { claim, reason, modelCalls, recoveries, costUsd, modelMs }: Remark = Object.assign({}, ...remarks);
  return {
    claim: code === 0 ? (claim ?? 'done') : claim === 'infeasible' ? claim : 'halted',
    reason: reason ?? `The agent ${ending}`,
    ...{ trajectory, actions: trajectory.length || undefined, modelCalls, recoveries, costUsd, modelMs },
  };
}

async function demonstrationIn(store: Store, trace: Hash) {
  const { instruction, parameters, events } = await getArtifact(store, Trace, trace);
  const inputs = events.flatMap((event) =>
    event.kind === 'input' ? { timeMs: event.timeMs, ...event.input } : [],
  );
  return { instruction, parameters, inputs };
}

/** It starts the command once. A retry that finds it started leaves the attempt to be judged as cut short. */
export async function playCommand(sitting: Sitting): Promise<void> {
  const { spec, caller } = sitting;
  if (sitting.attempt?.stage !== 'ready' || spec.player.kind !== 'command') return;
  const { run, secrets, trace } = spec.player;
  const given = Object.entries(caller.secrets).filter(([name]) => secrets.includes(name));
  if (secrets.some((name) => !caller.secrets[name] && !caller.environment[name])) return;
  const variables = { ...Object.fromEntries(given), [marker]: sitting.id };
  const brief = trace ? { demonstration: await demonstrationIn(sitting.lab.records.store, trace) } : {};
  await sitting.note({ stage: 'playing' });
  const started = Date.now();
  const exited = await runProgram(sitting, run, { variables, brief }).catch(messageOf);
  if (typeof exited === 'string') await sitting.count(lostTo({ phase: 'run', message: exited }));
  else await sitting.note({ stage: 'played', play: playOf(exited), phases: { runMs: Date.now() - started } });
}
