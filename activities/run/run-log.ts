import type { Hash } from '../../artifacts-schema/artifact.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import { RunEntry, type RunEvent, type RunRequest } from '../../artifacts-schema/run.ts';
import { getNamed, namesIn } from '../store/named.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { Standing } from './standing.ts';

const folder = 'runs';
export const runName = (runId: string): string => `${folder}/${runId}`;

export const runIds = (store: Store): Promise<string[]> => namesIn(store, folder);

const openFolder = 'open-runs';
export const openRunName = (runId: string): string => `${openFolder}/${runId}`;

/** The runs that have no receipt yet, or whose receipt is not yet in the ledger. */
export const openRunIds = (store: Store): Promise<string[]> => namesIn(store, openFolder);

type Link = RunEntry & { hash: Hash };

/** The entries after `known` and up to `head`, oldest first. */
export async function readEntries(store: Store, head: Hash, known?: Hash): Promise<Link[]> {
  const links: Link[] = [];
  for (let hash: Hash | undefined = head; hash && hash !== known; hash = links.at(-1)?.previous) {
    links.push({ ...(await getArtifact(store, RunEntry, hash)), hash });
  }
  return links.toReversed();
}

/** Quicker than reading the whole log. Nothing for a run that is open, or does not exist. */
export async function storedReceipt(store: Store, runId: string): Promise<Receipt | undefined> {
  const event = (await getNamed(store, RunEntry, runName(runId)))?.event;
  return event?.kind === 'closed' ? getArtifact(store, Receipt, event.receipt) : undefined;
}

const putEntry = (store: Store, event: RunEvent, previous?: Hash) =>
  putArtifact(store, RunEntry, {
    format: 'reprise.run-entry',
    version: 1,
    previous,
    at: new Date().toISOString(),
    event,
  });

/**
 * A run's request and all that came of it, as a chain of entries in the store. It is the only source of authority
 * and of outcomes: nothing that arrives through Temporal is believed.
 */
export class RunLog {
  readonly standing = new Standing();
  readonly store: Store;
  readonly request: RunRequest;
  readonly requestedAt: string;
  #head: Hash;

  private constructor(store: Store, request: RunRequest, requestedAt: string, head: Hash) {
    this.store = store;
    this.request = request;
    this.standing.values = request.values;
    this.standing.agency.enabled = request.agent !== undefined;
    this.requestedAt = requestedAt;
    this.#head = head;
  }

  /** Safe to repeat. */
  static async request(store: Store, request: RunRequest): Promise<void> {
    const first = await putEntry(store, { kind: 'requested', request });
    await store.swap(openRunName(request.runId), undefined, first);
    await store.swap(runName(request.runId), undefined, first);
  }

  static async open(store: Store, runId: string): Promise<RunLog | undefined> {
    const head = await store.resolve(runName(runId));
    const [first, ...rest] = head ? await readEntries(store, head) : [];
    if (first?.event.kind !== 'requested') return undefined;
    const log = new RunLog(store, first.event.request, first.at, first.hash);
    log.#follow(rest);
    return log;
  }

  get head(): Hash {
    return this.#head;
  }

  /** Says whether the run is still in the store. */
  async refresh(): Promise<boolean> {
    const known = this.#head;
    const head = await this.store.resolve(runName(this.request.runId));
    if (head) this.#follow(await readEntries(this.store, head, known));
    return head !== undefined;
  }

  /** Adds an entry only if nobody has added one since this log was read. Otherwise it reads theirs. */
  async tryAppend(event: RunEvent): Promise<boolean> {
    const previous = this.#head;
    const hash = await putEntry(this.store, event, previous);
    const added = await this.store.swap(runName(this.request.runId), previous, hash);
    if (added) this.#follow([{ previous, hash, event }]);
    else if (!(await this.refresh())) throw new Error(`${this.request.runId} has gone from the store.`);
    return added;
  }

  /** A closed log takes no more entries. */
  async append(event: RunEvent, wanted: () => boolean = () => true): Promise<boolean> {
    while (!this.standing.receipt && wanted()) if (await this.tryAppend(event)) return true;
    return false;
  }

  #follow(links: Pick<Link, 'previous' | 'hash' | 'event'>[]): void {
    for (const { previous, hash, event } of links) {
      // A concurrent reader may have brought this log past the entry already.
      if (previous !== this.#head) continue;
      this.standing.note(event, hash);
      this.#head = hash;
    }
  }
}
