import { resolve } from 'node:path';
import { evaluateTask } from '../../activities/tasks/evaluate.ts';
import { requireRecordable, type Script, scriptOf } from '../../activities/tasks/family.ts';
import { loadTask } from '../../activities/tasks/load.ts';
import { playScript, sendInput } from '../../activities/tasks/play-script.ts';
import { scoreAtStart } from '../../activities/tasks/set-up.ts';
import { type TaskSite, visitOf } from '../../activities/tasks/site.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { RecordedTask, Task } from '../../artifacts-schema/task.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { taskSiteOf } from '../desktops/machines.ts';
import type { Stack } from '../stack/stack.ts';

/** An application may take a while to save. */
const scriptPatienceMs = 30_000;

/** The part that a task plays in its own recording: it says when that may end, and may do the demonstrating. */
export class TaskRecording {
  readonly task: Task;
  readonly #site: TaskSite;
  readonly #script: Script | undefined;
  #verdict = Promise.withResolvers<string | undefined>();

  constructor(task: Task, site: TaskSite, script: Script | undefined) {
    [this.task, this.#site, this.#script] = [task, site, script];
  }

  static async open(
    stack: Stack,
    caller: Caller,
    target: string,
    { file, scripted }: { file: string; scripted: boolean },
  ): Promise<TaskRecording> {
    const task = await loadTask(resolve(caller.directory, file));
    requireRecordable(task);
    const script = scripted ? await scriptOf(task) : undefined;
    const site = await taskSiteOf(stack, target, caller);
    if ((await scoreAtStart(visitOf(task, site))) === 1)
      throw new UsageError(`${task.id} was done before the recording began. Record again, and wait for GO.`);
    return new TaskRecording(task, site, script);
  }

  get stamp(): RecordedTask {
    const { id, hash, variant } = this.task;
    return { id, hash, variant, scripted: this.#script !== undefined };
  }

  /** The values that the script reads from the screen, in order. */
  get reads(): string[] {
    return this.#script?.steps.flatMap((step) => ('read' in step ? step.read : [])) ?? [];
  }

  /** Answers the keep key. Gives the reason why the recording goes on, if it does. */
  async judge(agent: AgentConnection): Promise<string | undefined> {
    const refusal = await evaluateTask(this.task, this.#site).then(
      ({ score, checks }) =>
        score === 1 ? undefined : `The task's evaluator does not pass. It found ${checks.at(-1)?.found}.`,
      messageOf,
    );
    await agent.call('judgeRecording', { passed: refusal === undefined });
    this.#verdict.resolve(refusal);
    return refusal;
  }

  /** Plays the script, if there is one, and presses the keep key until the evaluator passes. */
  async demonstrate(
    agent: AgentConnection,
    { keepKey, readKey }: { keepKey: string; readKey: string },
    signal: AbortSignal,
  ): Promise<void> {
    if (!this.#script) return;
    const player = { machine: this.#site.machine, agent, signal, readKey };
    await playScript(player, this.#script);
    for (const deadline = Date.now() + scriptPatienceMs; ;) {
      this.#verdict = Promise.withResolvers();
      await sendInput(player, 'key', keepKey);
      const refusal = await this.#verdict.promise;
      if (refusal === undefined) return;
      if (Date.now() > deadline) throw new Error(`The script did not do ${this.task.id}. ${refusal}`);
    }
  }
}
