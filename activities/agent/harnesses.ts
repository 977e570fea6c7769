import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { type Decision, Harness, type Situation } from '../../artifacts-schema/harness.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { startHost } from './harness-host.ts';

export const harnessFault = 'The harness gave no usable answer';

const answerMs = 20_000;
const idleMs = 120_000;
const text = z.string().max(400_000);

const Answer = z.union([
  z.strictObject({ stop: text }),
  z.strictObject({ model: z.enum(['fast', 'strong']), system: text, stable: text, context: text }),
]);

/** The same files have the same hash, in whatever order they come. */
export const putHarness = (store: Store, files: Harness['files']): Promise<Hash> =>
  putArtifact(store, Harness, {
    format: 'reprise.harness',
    version: 1,
    files: Object.fromEntries(Object.entries(files).toSorted(([a], [b]) => (a < b ? -1 : 1))),
  });

type Child = { process: ChildProcess; last: Promise<unknown> };

/** Runs each harness in a child process of its own, which is kept while it is in use. */
export class Harnesses {
  readonly #store: Store;
  readonly #children = new LRUCache<Hash, Child>({
    max: 4,
    ttl: idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (child) => void child.process.kill(),
  });

  constructor(store: Store) {
    this.#store = store;
  }

  /** Starts it ahead of need. */
  warm(hash: Hash): Child {
    const known = this.#children.get(hash);
    if (known?.process.connected && !known.process.killed) return known;
    const child = startHost();
    const last = getArtifact(this.#store, Harness, hash).then(({ files }) => child.send(files));
    last.catch(() => child.kill());
    const started = { process: child, last };
    this.#children.set(hash, started);
    return started;
  }

  decide(hash: Hash, situation: Situation): Promise<Decision> {
    const child = this.warm(hash);
    const answer = child.last.then(() => exchange(child.process, situation));
    child.last = answer.catch(() => {});
    return answer;
  }
}

async function exchange(child: ChildProcess, situation: Situation): Promise<Decision> {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(answerMs)]);
  try {
    child.send(JSON.stringify(situation));
    const [message] = (await Promise.race([
      once(child, 'message', { signal }),
      once(child, 'exit', { signal }),
    ])) as unknown[];
    const said = typeof message === 'string' ? message : '"Its process ended."';
    const { data } = Answer.safeParse(JSON.parse(said));
    if (!data) throw new Error(said.slice(0, 300));
    return data;
  } catch (cause) {
    child.kill();
    throw new Error(`${harnessFault}: ${messageOf(cause)}`, { cause });
  } finally {
    over.abort();
  }
}
