import { randomUUID } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { type Hash, parseArtifact } from '../../artifacts-schema/artifact.ts';
import { Trace, type TraceEvent } from '../../artifacts-schema/trace.ts';
import { addTrace } from '../library/revisions.ts';
import { hashOf } from '../store/blobs.ts';
import { makePrivateFolder, readIfPresent, writePrivateFile } from '../store/private-files.ts';
import { putArtifact, type Store } from '../store/store.ts';

export type Heading = Omit<Trace, 'format' | 'version' | 'events' | 'changes' | 'interrupted'>;
export type Sealed = { trace: Hash; events: number };

const headingFile = 'heading.json';
const eventsFile = 'events.jsonl';
const blobPattern = /^[0-9a-f]{64}$/;

/** A recording in progress. It stays out of the store, so that discarding it leaves nothing behind. */
export class Spool {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  async open(heading: Heading): Promise<void> {
    const empty: Trace = {
      format: 'reprise.trace',
      version: 1,
      ...heading,
      events: [],
      changes: [],
      interrupted: true,
    };
    await writePrivateFile(join(this.folder, headingFile), JSON.stringify(Trace.parse(empty)));
  }

  /** Synchronous, so that events keep their order and never come before the blobs that they name. */
  add(events: TraceEvent[], blobs: Uint8Array[]): void {
    for (const blob of blobs) writeFileSync(join(this.folder, hashOf(blob)), blob, { mode: 0o600 });
    const lines = events.map((event) => `${JSON.stringify(event)}\n`).join('');
    appendFileSync(join(this.folder, eventsFile), lines, { mode: 0o600 });
  }

  /** Moves it into the store. One that was interrupted before any input is dropped. */
  async seal(store: Store, ending: Pick<Trace, 'changes' | 'interrupted'>): Promise<Sealed | undefined> {
    const trace = await this.#read(ending);
    const worthKeeping = trace && (!trace.interrupted || trace.events.some(({ kind }) => kind === 'input'));
    const sealed = worthKeeping ? await this.#keep(store, trace) : undefined;
    await this.discard();
    return sealed;
  }

  async discard(): Promise<void> {
    // The heading goes first, so that a crash cannot leave a part which would be sealed as a whole.
    await rm(join(this.folder, headingFile), { force: true });
    await rm(this.folder, { recursive: true, force: true });
  }

  async #read(ending: Pick<Trace, 'changes' | 'interrupted'>): Promise<Trace | undefined> {
    const heading = await readIfPresent(join(this.folder, headingFile));
    if (!heading) return undefined;
    // What follows the last line break was cut off by a crash.
    const lines = ((await readIfPresent(join(this.folder, eventsFile)))?.toString() ?? '')
      .split('\n')
      .slice(0, -1);
    const events = lines.map((line): unknown => JSON.parse(line));
    return parseArtifact(Trace, { ...JSON.parse(heading.toString()), events, ...ending }, this.folder);
  }

  async #keep(store: Store, trace: Trace): Promise<Sealed> {
    const blobs = (await readdir(this.folder)).filter((name) => blobPattern.test(name));
    await pMap(blobs, async (name) => store.put(await readFile(join(this.folder, name))), { concurrency: 8 });
    const hash = await putArtifact(store, Trace, trace);
    await addTrace(store, trace.name, hash);
    return { trace: hash, events: trace.events.length };
  }
}

/** The spools of a home, which has one worker. So any that this process is not writing has been abandoned. */
export class Spools {
  readonly #folder: string;
  readonly #store: Store;
  readonly #live = new Set<string>();

  constructor(home: string, store: Store) {
    this.#folder = join(home, 'recordings');
    this.#store = store;
  }

  async using<T>(work: (spool: Spool) => Promise<T>, name = `${Date.now()}-${randomUUID()}`): Promise<T> {
    this.#live.add(name);
    try {
      return await work(new Spool(join(this.#folder, name)));
    } finally {
      this.#live.delete(name);
    }
  }

  async sealAbandoned(): Promise<void> {
    await makePrivateFolder(this.#folder);
    for (const name of (await readdir(this.#folder)).toSorted()) {
      if (this.#live.has(name)) continue;
      await this.using((spool) => spool.seal(this.#store, { changes: [], interrupted: true }), name);
    }
  }
}
