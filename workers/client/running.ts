import { resolve } from 'node:path';
import type { AgentChoice } from '../../artifacts-schema/agent.ts';
import type { BatchProgress } from '../../artifacts-schema/batch.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions, BatchReport } from '../../artifacts-schema/operations/batches.ts';
import type { ShownReceipt, Untaught } from '../../artifacts-schema/operations/runs.ts';
import type { Sharing } from '../../artifacts-schema/presence.ts';
import type { Wait } from '../../artifacts-schema/run.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { type Attending, supplyingSecrets, untilEnded } from './following.ts';
import { askUntilAnswered, callStack } from './session.ts';

/** Text, the state of a check box, or the items of a list. A number is given as the text to type. */
export type Value = string | boolean | Record<string, string>[];

export type RunSettings = Attending & {
  /** @default 'local' */
  target?: string;
  secrets?: Record<string, string>;
  /** Stops before the first step that commits. */
  rehearse?: boolean;
  sharing?: Sharing;
  agent?: AgentChoice;
  untaught?: Untaught;
  /** The run waits, for a person or a machine. */
  onWait?: (wait: Wait, runId: string) => void;
};

const textOf = (value: Value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Runs a pack's confirmed revision once. Any outcome resolves; a `UsageError` means that nothing was touched. */
export async function runPack(
  name: string,
  given: Record<string, Value> = {},
  settings: RunSettings = {},
): Promise<ShownReceipt> {
  const { target = 'local', rehearse = false, sharing = {}, agent, untaught, onWait } = settings;
  settings.signal?.throwIfAborted();
  const [runId, secrets] = [newWorkflowId('run'), { ...settings.secrets }];
  const values = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, textOf(value)]));
  const request = { runId, name, values, secrets, target, sharing, rehearse, untaught, agent };
  const start = () => askUntilAnswered(() => callStack('startRun', request), settings.onRestart);
  await supplyingSecrets(secrets, start, settings.askSecret);
  settings.onStart?.(runId);
  const onEvent = (wait: Wait) => onWait?.(wait, runId);
  return untilEnded(runId, () => callStack('followRun', { runId, secrets }, { onEvent }), settings);
}

export type BatchChoices = Partial<Omit<BatchOptions, 'name' | 'file'>>;

export type BatchSettings = Omit<Attending, 'onStart'> & {
  secrets?: Record<string, string>;
  /** `attached` says that an earlier call began this batch. */
  onStart?: (batchId: string, attached: boolean) => void;
  onNote?: (note: string) => void;
  onProgress?: (progress: BatchProgress) => void;
  /** Settles rows that look like ones from another file, which `listing` describes. */
  askOverlap?: (listing: string) => Promise<'skip' | 'enter'>;
};

export const defaultPauseAfter = 5;
const listedRows = 50;

export const batchOptionsOf = (name: string, file: string, choices: BatchChoices): BatchOptions => ({
  ...choices,
  name,
  file: resolve(file),
  out: choices.out && resolve(choices.out),
  reading: choices.reading ?? {},
  allowEmpty: choices.allowEmpty ?? false,
  again: choices.again ?? false,
  rehearse: choices.rehearse ?? false,
  targets: choices.targets ?? ['local'],
  sharing: choices.sharing ?? {},
  pauseAfter: choices.pauseAfter ?? defaultPauseAfter,
});

function settleOverlap(ambiguous: string[], { askOverlap }: BatchSettings): Promise<'skip' | 'enter'> {
  const more = ambiguous.length > listedRows ? [`and ${ambiguous.length - listedRows} more.`] : [];
  const lines = [...ambiguous.slice(0, listedRows), ...more].map((line) => `\n  ${line}`).join('');
  const listing = `These rows look like ones that were entered from another file. That may be an overlap, or a repeat order:${lines}`;
  if (askOverlap) return askOverlap(listing);
  throw new UsageError(
    `${listing}\nNothing was entered. Add --key COLUMN to tell rows apart, or --overlap skip or --overlap enter.`,
  );
}

/** Runs a pack for each row of a file. The same call again attaches to an unfinished batch. */
export async function runBatch(
  name: string,
  file: string,
  choices: BatchChoices = {},
  settings: BatchSettings = {},
): Promise<BatchReport> {
  const { signal, onRestart, onNote, onProgress } = settings;
  const [options, secrets] = [batchOptionsOf(name, file, choices), { ...settings.secrets }];
  const request = { batchId: newWorkflowId('batch'), options, secrets };
  const onEvent = ({ note }: { note: string }) => onNote?.(note);
  const start = () =>
    askUntilAnswered(() => callStack('startBatch', request, { signal, onEvent }), onRestart);
  for (;;) {
    signal?.throwIfAborted();
    const started = await supplyingSecrets(secrets, start, settings.askSecret);
    if ('ambiguous' in started) {
      options.overlap = await settleOverlap(started.ambiguous, settings);
      continue;
    }
    const { batchId } = started;
    settings.onStart?.(batchId, batchId !== request.batchId);
    const follow = () => callStack('followBatch', { batchId, secrets }, { onEvent: onProgress });
    return untilEnded(batchId, follow, { signal, onRestart });
  }
}
