import { LRUCache } from 'lru-cache';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import {
  EvaluationId,
  EvaluationPlan,
  EvaluationProgress,
  EvaluationState,
} from '../../artifacts-schema/evaluation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { getNamed, namesIn, updateNamed } from '../store/named.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { countVerdicts, Scoreboard } from './scoreboard.ts';

export type Evaluation = { id: string; plan: EvaluationPlan; state: EvaluationState };
export type Opening = Pick<EvaluationState, 'homeQueue' | 'variables' | 'capUsd' | 'out'>;

const folder = 'evaluations';
export const evaluationName = (id: string): string => `${folder}/${id}`;

export const isUnderWay = ({ status }: EvaluationState): boolean =>
  status === 'running' || status === 'paused';

export const progressOf = ({ id, state }: Omit<Evaluation, 'plan'>): EvaluationProgress =>
  EvaluationProgress.parse({ ...state, id });

/** The suite runs, studies and rollouts in a store. */
export class Evaluations {
  readonly store: Store;
  /** By evaluation. They hold keys and secrets, so a restarted worker has none. */
  readonly callers = new Map<string, Caller>();
  readonly #plans: LRUCache<Hash, EvaluationPlan>;
  readonly #scoreboards = new LRUCache<string, Scoreboard>({ max: 8 });

  constructor(store: Store) {
    this.store = store;
    this.#plans = new LRUCache({
      max: 8,
      ignoreFetchAbort: true,
      fetchMethod: (plan: Hash) => getArtifact(store, EvaluationPlan, plan),
    });
  }

  async find(id: string): Promise<Evaluation | undefined> {
    const state =
      EvaluationId.safeParse(id).success && (await getNamed(this.store, EvaluationState, evaluationName(id)));
    return state ? { id, state, plan: await this.#plans.forceFetch(state.plan) } : undefined;
  }

  async read(id: string): Promise<Evaluation> {
    const evaluation = await this.find(id);
    if (evaluation) return evaluation;
    throw new UsageError(`There is no suite run or study "${id}". See "reprise study list".`);
  }

  /** Newest first, and without their plans, which may be large. */
  async states(): Promise<Omit<Evaluation, 'plan'>[]> {
    const read = async (id: string) => {
      const state = await getNamed(this.store, EvaluationState, evaluationName(id));
      return state ? [{ id, state }] : [];
    };
    const found = await Promise.all((await namesIn(this.store, folder)).map(read));
    return found.flat().toSorted((a, b) => b.state.createdAt.localeCompare(a.state.createdAt));
  }

  /** Safe to repeat: an id keeps its first plan, and its results. */
  async open(id: string, plan: EvaluationPlan, opening: Opening): Promise<Evaluation> {
    const fresh: EvaluationState = {
      format: 'reprise.evaluation',
      version: 1,
      plan: await putArtifact(this.store, EvaluationPlan, plan),
      createdAt: new Date().toISOString(),
      status: 'planned',
      ...{ kind: plan.kind, name: plan.name, counts: countVerdicts([], plan.schedule.length), spentUsd: 0 },
      ...opening,
    };
    const name = evaluationName(EvaluationId.parse(id));
    await updateNamed(this.store, EvaluationState, name, (state) => state ?? fresh);
    return this.read(id);
  }

  /** `change` returns nothing to leave the state as it is. */
  async change(
    id: string,
    change: (
      state: EvaluationState,
    ) => Partial<EvaluationState> | undefined | Promise<Partial<EvaluationState> | undefined>,
  ): Promise<void> {
    await updateNamed(this.store, EvaluationState, evaluationName(id), async (state) => {
      const changed = state && (await change(state));
      return changed ? { ...state, ...changed } : state;
    });
  }

  note(id: string, note: string | undefined): Promise<void> {
    return this.change(id, (state) => (state.note === note ? undefined : { note }));
  }

  /** It is kept up to date by the one worker that runs the episodes. */
  async scoreboard({ id, plan }: Evaluation): Promise<Scoreboard> {
    const scoreboard = this.#scoreboards.get(id) ?? new Scoreboard(this.store, id, plan.schedule.length);
    this.#scoreboards.set(id, scoreboard);
    return scoreboard.loaded();
  }

  /** Call it after an episode's record has changed. */
  async recount(evaluation: Evaluation, numbers: number[]): Promise<void> {
    const scoreboard = await this.scoreboard(evaluation);
    for (const number of numbers) await scoreboard.refresh(number);
    await this.change(evaluation.id, () => ({ counts: scoreboard.counts, spentUsd: scoreboard.spentUsd }));
  }
}
