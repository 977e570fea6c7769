import { randomUUID } from 'node:crypto';
import { Context } from '@temporalio/activity';
import {
  type Attempt,
  Episode,
  EpisodeResult,
  type EpisodeSpec,
  type InfrastructureFailure,
  workMark,
} from '../../../artifacts-schema/episode.ts';
import {
  episodeId,
  type EpisodeInput,
  type EpisodeTurn,
} from '../../../artifacts-schema/evaluation-progress.ts';
import type { Caller } from '../../../artifacts-schema/operations/stack.ts';
import { currentWorkflow, unauthorized } from '../../run/activity.ts';
import { getArtifact, putArtifact } from '../../store/store.ts';
import { episodeName, isReset, readResult, scheduled, unstarted } from '../episodes.ts';
import type { Evaluation } from '../evaluations.ts';
import type { Ground, Lab } from './lab.ts';

export type Judged = Pick<EpisodeResult, 'verdict' | 'score' | 'scoredBy' | 'reason' | 'failure'>;

export const thisWorker = randomUUID();
const mostAttempts = 10;

export const inWork = (text: string, { work }: Ground): string => text.replaceAll(workMark, () => work);

export const lostTo = (failure: InfrastructureFailure): Judged => ({
  verdict: 'infrastructure',
  reason: failure.message,
  failure,
});

/** One activity's view of one episode. Every change goes to the store before anything follows from it. */
export class Sitting {
  readonly lab: Lab;
  readonly evaluation: Evaluation;
  readonly signal: AbortSignal;
  readonly id: string;
  readonly spec: EpisodeSpec;
  readonly target: string;
  episode: Episode;
  readonly #number: number;
  readonly #repetition: number;
  #head?: string;
  #ground?: Promise<Ground>;

  private constructor(
    lab: Lab,
    evaluation: Evaluation,
    input: EpisodeInput,
    episode: Episode,
    signal: AbortSignal,
  ) {
    const [entry, target] = [scheduled(evaluation.plan, input.number), evaluation.plan.targets[input.lane]];
    this.id = episodeId(evaluation.id, input.number);
    const isAtHome = Context.current().info.taskQueue === evaluation.state.homeQueue;
    if (!entry || !target || !isAtHome || currentWorkflow().workflowId !== this.id) throw unauthorized();
    [this.lab, this.evaluation, this.signal, this.episode] = [lab, evaluation, signal, episode];
    [this.spec, this.target, this.#number, this.#repetition] = [
      entry.spec,
      target,
      input.number,
      entry.repetition,
    ];
  }

  static async open(lab: Lab, input: EpisodeInput, signal: AbortSignal): Promise<Sitting> {
    const { store } = lab.records;
    const evaluation = await lab.evaluations.find(input.evaluation);
    if (!evaluation) throw unauthorized();
    const head = await store.resolve(episodeName(evaluation.id, input.number));
    const episode = head ? await getArtifact(store, Episode, head) : unstarted;
    const sitting = new Sitting(lab, evaluation, input, episode, signal);
    sitting.#head = head;
    return sitting;
  }

  get caller(): Caller {
    return this.lab.callerOf(this.evaluation);
  }

  /** The attempt that the calling execution is making. */
  get attempt(): Attempt | undefined {
    const { attempt } = this.episode;
    return attempt?.execution === currentWorkflow().runId ? attempt : undefined;
  }

  ground(): Promise<Ground> {
    return (this.#ground ??= this.lab.ground(this.episode.attempt?.target ?? this.target, this.caller));
  }

  begin(): Promise<void> {
    const { target } = this;
    const made = {
      execution: currentWorkflow().runId,
      worker: thisWorker,
      startedAt: new Date().toISOString(),
    };
    return this.#save({ attempt: { ...made, target, stage: 'resetting', screens: {}, phases: {} } });
  }

  /** Changes the attempt in memory only, for what may as well be lost with the worker. */
  jot({ screens, phases, ...change }: Partial<Attempt>): Attempt {
    const { attempt } = this.episode;
    if (!attempt) throw unauthorized();
    Object.assign(attempt.screens, screens);
    Object.assign(attempt.phases, phases);
    return Object.assign(attempt, change);
  }

  note(change: Partial<Attempt>): Promise<void> {
    return this.#save({ attempt: this.jot(change) });
  }

  /** How it ended, if it has. */
  async ending(): Promise<EpisodeTurn | undefined> {
    if (!this.episode.result) return undefined;
    await this.lab.evaluations.recount(this.evaluation, [this.#number]);
    const { verdict } = await readResult(this.lab.records.store, this.episode.result);
    return { status: 'counted', infrastructure: verdict === 'infrastructure' };
  }

  async count(judged: Judged): Promise<EpisodeTurn> {
    await this.#close({ result: await this.#putResult(judged) });
    return { status: 'counted', infrastructure: judged.verdict === 'infrastructure' };
  }

  /**
   * An attempt that was cut short is made again, whatever it would have scored. But one that may have acted on a
   * desktop that nothing resets is not, since that could write twice.
   */
  async cutShort(message: string): Promise<EpisodeTurn> {
    const { attempt, superseded } = this.episode;
    const judged = lostTo({ phase: 'interrupted', message });
    const hasActed = attempt?.stage === 'playing' || attempt?.stage === 'played';
    if ((hasActed && !isReset(this.spec)) || superseded.length + 1 >= mostAttempts) return this.count(judged);
    await this.#close({ superseded: [...superseded, await this.#putResult(judged)] });
    return { status: 'again' };
  }

  #putResult(judged: Judged) {
    const { startedAt, target, reset, screens, phases, play } = this.jot({});
    const { spec } = this;
    return putArtifact(this.lab.records.store, EpisodeResult, {
      format: 'reprise.episode-result',
      version: 1,
      ...{ number: this.#number, case: spec.case, condition: spec.condition, drift: spec.drift?.name },
      ...{ repetition: this.#repetition, ...judged, startedAt, target, reset, screens, phases, play },
      durationMs: Math.max(0, Date.now() - Date.parse(startedAt)),
    });
  }

  async #close(change: Partial<Episode>): Promise<void> {
    await this.#save({ ...change, attempt: undefined });
    this.#ground = undefined;
    this.lab.provisions.delete(this.id);
    this.lab.models.forget(this.id);
    await this.lab.evaluations.recount(this.evaluation, [this.#number]);
  }

  /** An activity that timed out may still be running beside its retry. Only one of them gets to go on. */
  async #save(change: Partial<Episode>): Promise<void> {
    this.signal.throwIfAborted();
    const { store } = this.lab.records;
    const episode = { ...this.episode, ...change };
    const head = await putArtifact(store, Episode, episode);
    if (!(await store.swap(episodeName(this.evaluation.id, this.#number), this.#head, head)))
      throw new Error(`Another attempt has changed ${this.id}.`);
    [this.episode, this.#head] = [episode, head];
  }
}
