import { setTimeout as delay } from 'node:timers/promises';
import type { ArtifactSchema, Hash } from '../../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { ModelCall } from '../../../artifacts-schema/model.ts';
import type { Attempt } from '../../../artifacts-schema/optimize/attempt.ts';
import { type Campaign, Spending } from '../../../artifacts-schema/optimize/campaign.ts';
import type { Role, Settings } from '../../../artifacts-schema/optimize/settings.ts';
import { TaskSet } from '../../../artifacts-schema/optimize/splits.ts';
import { Budget, totalCostOf } from '../../models/budget.ts';
import { ModelFailure } from '../../models/failure.ts';
import { getNamed, updateNamed } from '../../store/named.ts';
import { getArtifact, putArtifact, type Store } from '../../store/store.ts';
import { type Ended, type Program, runConfined } from '../confined.ts';
import { getSources, type Sources } from '../harness/sources.ts';
import type { Ask } from '../roles/role.ts';
import { keyHolderOf, memoName } from './campaigns.ts';
import type { Studio } from './studio.ts';

// Nothing announces that a command has brought its keys.
const askAgainMs = 250;
const unusableReplies = ['malformed', 'refused', 'truncated', 'overlong'];

/** One activity's or command's view of a campaign. */
export class OpenCampaign {
  readonly studio: Studio;
  readonly store: Store;
  readonly settings: Settings;
  readonly tasks: TaskSet;
  readonly signal: AbortSignal;
  state: Campaign;

  private constructor(studio: Studio, state: Campaign, tasks: TaskSet, signal: AbortSignal) {
    [this.studio, this.state, this.tasks, this.signal] = [studio, state, tasks, signal];
    [this.store, this.settings] = [studio.campaigns.store, state.settings];
  }

  static async open(studio: Studio, state: Campaign, signal: AbortSignal): Promise<OpenCampaign> {
    return new OpenCampaign(
      studio,
      state,
      await getArtifact(studio.campaigns.store, TaskSet, state.tasks),
      signal,
    );
  }

  get attempt(): Attempt {
    if (this.state.attempt) return this.state.attempt;
    throw new UsageError(
      `${this.state.name} has no open attempt. See "reprise optimize status ${this.state.name}".`,
    );
  }

  /** Work that was aborted, or overtaken by another workflow, may still be running, and must change nothing. */
  async change(change: Partial<Campaign> | ((current: Campaign) => Partial<Campaign>)): Promise<void> {
    const { name, workflowId, ledger } = this.state;
    this.state = await this.studio.campaigns.change(name, (current) => {
      this.signal.throwIfAborted();
      if (current.workflowId !== workflowId || current.ledger.length !== ledger.length)
        throw new UsageError(`Another command has changed ${name}. See "reprise optimize status ${name}".`);
      return typeof change === 'function' ? change(current) : change;
    });
  }

  recall<T>(schema: ArtifactSchema<T>, key: string): Promise<T | undefined> {
    return getNamed(this.store, schema, memoName(this.state.name, key));
  }

  async remember<T>(schema: ArtifactSchema<T>, key: string, memo: T | undefined): Promise<void> {
    this.signal.throwIfAborted();
    await updateNamed(this.store, schema, memoName(this.state.name, key), () => memo);
  }

  sources(harness: Hash): Promise<Sources> {
    return getSources(this.store, this.settings, harness);
  }

  async run(program: Program): Promise<Ended> {
    const { name, acceptsUnconfined } = this.state;
    if (program.env?.some((variable) => variable !== 'PATH'))
      await this.#whenProvided(async () => {
        if (!this.studio.campaigns.callers.has(name))
          throw new Error("The worker has lost the command's variables.");
      });
    return runConfined(program, {
      caller: this.studio.callerOf(name),
      acceptsUnconfined,
      signal: this.signal,
    });
  }

  async askerOf(role: Role): Promise<Ask> {
    const setup = this.state.models[role];
    if (!setup) throw new UsageError(`The campaign has no model for the ${role}.`);
    const model = await this.#whenProvided(() =>
      this.studio.models.open(keyHolderOf(this.state.name), setup),
    );
    return async (prompt, schema, check) => {
      const budget = new Budget();
      try {
        return await model.ask(prompt, schema, { budget, signal: this.signal, check });
      } catch (error) {
        if (error instanceof ModelFailure && unusableReplies.includes(error.kind)) return undefined;
        throw error;
      } finally {
        await this.#account(budget.calls);
      }
    };
  }

  async #account(calls: ModelCall[]): Promise<void> {
    const cost = totalCostOf(calls);
    await updateNamed(
      this.store,
      Spending,
      memoName(this.state.name, 'spending'),
      async (last): Promise<Spending> => {
        const earlier = last ? last.costUsd : 0;
        return {
          format: 'reprise.campaign-spending',
          version: 1,
          previous: last && (await putArtifact(this.store, Spending, last)),
          calls,
          count: (last?.count ?? 0) + calls.length,
          costUsd: cost === undefined || earlier === undefined ? undefined : cost + earlier,
        };
      },
    );
  }

  /** Waits for a command to bring what a restarted worker lacks. */
  async #whenProvided<T>(obtain: () => Promise<T>): Promise<T> {
    for (let waited = false; ; waited = true) {
      const [obtained] = await Promise.allSettled([obtain()]);
      if (obtained.status === 'fulfilled' && waited) await this.change({ trouble: undefined });
      if (obtained.status === 'fulfilled') return obtained.value;
      if (!waited) await this.change({ trouble: messageOf(obtained.reason) });
      await delay(askAgainMs, undefined, { signal: this.signal });
    }
  }
}
