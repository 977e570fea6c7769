import pMap from 'p-map';
import type { Verdict } from '../../artifacts-schema/episode.ts';
import type { Counts } from '../../artifacts-schema/evaluation.ts';
import { namesIn } from '../store/named.ts';
import type { Store } from '../store/store.ts';
import { episodesFolder, readEpisode, readResult } from './episodes.ts';

export function countVerdicts(verdicts: (Verdict | undefined)[], scheduled = verdicts.length): Counts {
  const counts = { scheduled, passed: 0, failed: 0, unverified: 0, infrastructure: 0, notRun: scheduled };
  for (const verdict of verdicts.filter((found) => found !== undefined)) {
    counts[verdict]++;
    counts.notRun--;
  }
  return counts;
}

/** The verdict and cost of each episode of one evaluation, which is all that running it needs to remember. */
export class Scoreboard {
  readonly #store: Store;
  readonly #id: string;
  readonly #scheduled: number;
  readonly #entries = new Map<number, { verdict?: Verdict; costUsd: number }>();
  #loading?: Promise<unknown>;

  constructor(store: Store, id: string, scheduled: number) {
    this.#store = store;
    this.#id = id;
    this.#scheduled = scheduled;
  }

  async loaded(): Promise<this> {
    this.#loading ??= namesIn(this.#store, episodesFolder(this.#id)).then((numbers) =>
      pMap(numbers, (number) => this.refresh(Number(number)), { concurrency: 16 }),
    );
    await this.#loading.catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    return this;
  }

  /** Attempts that do not count were still paid for. */
  async refresh(number: number): Promise<void> {
    const { result, superseded } = await readEpisode(this.#store, this.#id, number);
    const all = await Promise.all(
      superseded.concat(result ?? []).map((hash) => readResult(this.#store, hash)),
    );
    const costUsd = all.reduce((sum, { play }) => sum + (play?.costUsd ?? 0), 0);
    this.#entries.set(number, { verdict: result ? all.at(-1)?.verdict : undefined, costUsd });
  }

  /** The first episodes that have this verdict, or with none given, that have yet to be run. */
  numbersWith(verdict: Verdict | undefined, most = Infinity): number[] {
    const found: number[] = [];
    for (let number = 1; number <= this.#scheduled && found.length < most; number++)
      if (this.#entries.get(number)?.verdict === verdict) found.push(number);
    return found;
  }

  get counts(): Counts {
    return countVerdicts(
      Array.from(this.#entries.values(), ({ verdict }) => verdict),
      this.#scheduled,
    );
  }

  get spentUsd(): number {
    return this.#entries.values().reduce((sum, { costUsd }) => sum + costUsd, 0);
  }

  get dearestUsd(): number {
    return this.#entries.values().reduce((most, { costUsd }) => Math.max(most, costUsd), 0);
  }
}
