import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { UsageError } from '../artifacts-schema/errors.ts';
import { callStack } from '../workers/client/session.ts';
import { progress } from './output.ts';
import { canAsk } from './prompts.ts';

export type TaskOptions = {
  task?: string;
  scripted?: boolean;
  watch?: string[];
  narrate?: boolean;
  target: string;
};

/** Resets the target for `record --task`, and gives what the recorder is to be told of the task. */
export async function readyTask({ task: file, scripted = false, watch, narrate, target }: TaskOptions) {
  if (file === undefined) {
    if (scripted) throw new UsageError("--scripted plays the script of a task's family. Give --task too.");
    return undefined;
  }
  if (watch)
    throw new UsageError("A task's own evaluator checks it, so --task takes no --watch. Leave that out.");
  if (scripted && narrate)
    throw new UsageError('A script has nothing to say. Leave out --narrate or --scripted.');
  const { id, instruction, reset } = await callStack('setUpTask', {
    file,
    target,
    toRecord: scripted ? 'scripted' : 'by-hand',
  });
  for (const warning of reset.warnings) progress(warning);
  progress(`READY ${id}: ${instruction}`);
  return { file, scripted };
}

/** Gives a person at a terminal the time to open a view of the target. */
export async function awaitGo(): Promise<void> {
  if (!canAsk()) return;
  progress('Press Enter to start. To see a sandbox, run "reprise sandbox view" in another terminal.');
  const lines = createInterface(process.stdin);
  await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  lines.close();
}
