import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseArtifact } from '../../artifacts-schema/artifact.ts';
import { type Baseline, JournalEntry, JournalHeader } from '../../artifacts-schema/journal.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';

/** How the journal names a window. X gives a restarted application the very ids that it had before. */
export const identityOf = ({ id, pid }: Pick<WindowInfo, 'id' | 'pid'>): string => `${id} ${pid}`;

/** Not a number if it is unknown. */
export const processOf = (identity: string | undefined): number => Number(identity?.split(' ').at(-1));

export const isOfProcess = (identity: string | undefined, pid: number | undefined): boolean =>
  identity?.endsWith(` ${pid}`) === true;

export type Progress = { stage: 'about' | 'sending' | 'acted' | 'done'; baseline: Baseline };

// Every entry starts a line, so that one torn by a crash cannot spoil the next.
const lineOf = (entry: JournalEntry) => `\n${JSON.stringify(entry)}`;

function entriesIn(line: string): JournalEntry[] {
  try {
    return [JournalEntry.parse(JSON.parse(line))];
  } catch {
    // A torn `about` was never synced, so no input followed it. Any other torn entry leaves its step in doubt.
    return [];
  }
}

/** What one run has done on this desktop. It lets a repeated step look at the screen instead of acting again. */
export class Journal {
  /** The windows that were open before the run launched anything. */
  readonly openBefore: ReadonlySet<string>;
  openAtStart: ReadonlySet<string>;
  /** The desktop's id for each of the pack's windows that the run has met. */
  readonly bindings: Map<string, string>;
  readonly finished: Step[] = [];
  /** By the state that each leads to. */
  readonly forks = new Map<string, { seen?: boolean; stale?: string }>();
  /** By the name that each is to be read into. */
  readonly oldTexts = new Map<string, string | undefined>();
  exposed = false;
  /** The titles as a person found them on taking over, until the run acts again. */
  titlesAtPause: Baseline['titles'] | undefined;
  /** How the next commit's effects stood then. */
  commitAtPause: Baseline | undefined;
  private readonly steps = new Map<string, Progress>();
  private readonly path: string;

  private constructor(path: string, header: JournalHeader) {
    this.path = path;
    this.openAtStart = this.openBefore = new Set(header.windows);
    this.bindings = new Map(Object.entries(header.bindings));
  }

  static async create(path: string, start: Pick<JournalHeader, 'windows' | 'bindings'>): Promise<Journal> {
    const header: JournalHeader = { format: 'reprise.journal', version: 1, ...start };
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, JSON.stringify(header), { mode: 0o600 });
    return new Journal(path, header);
  }

  static load(path: string): Journal | undefined {
    const [first, ...lines] = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
    if (!first) return undefined;
    const journal = new Journal(path, parseArtifact(JournalHeader, JSON.parse(first), path));
    for (const entry of lines.flatMap(entriesIn)) journal.apply(entry);
    return journal;
  }

  static remove(path: string): Promise<void> {
    return rm(path, { force: true });
  }

  /** For one look: the journal as it would be if the pack's window `name` were that one. */
  supposing(name: string, id: string): Journal {
    return Object.create(this, { bindings: { value: new Map([...this.bindings, [name, id]]) } }) as Journal;
  }

  progressOf(key: string): Progress | undefined {
    return this.steps.get(key);
  }

  /** Survives the agent's death, though not a power cut. */
  note(entry: JournalEntry): void {
    appendFileSync(this.path, lineOf(entry));
    this.apply(entry);
  }

  /** On the disk by the time it resolves. */
  async aboutToAct(key: string, baseline: Baseline): Promise<void> {
    this.note({ kind: 'about', key, baseline });
    const file = await open(this.path, 'r+');
    await file.datasync().finally(() => file.close());
  }

  private apply(entry: JournalEntry): void {
    if (entry.kind === 'bound') this.bindings.set(entry.window, entry.id);
    else if (entry.kind === 'started')
      [this.openAtStart, this.titlesAtPause] = [new Set(entry.windows), undefined];
    else if (entry.kind === 'fork') this.forks.set(entry.to, entry);
    else if (entry.kind === 'old') this.oldTexts.set(entry.into, entry.digest);
    else if (entry.kind === 'exposed') this.exposed = true;
    else if (entry.kind === 'paused') this.pause(entry);
    else if (entry.kind === 'withdrawn') this.steps.delete(entry.key);
    else {
      const baseline = entry.kind === 'about' ? entry.baseline : this.steps.get(entry.key)?.baseline;
      this.steps.set(entry.key, {
        stage: entry.kind,
        baseline: baseline ?? { windows: [], titles: {}, shown: [] },
      });
      if (entry.kind === 'done') this.finish(entry.step);
      this.titlesAtPause = this.commitAtPause = undefined;
    }
  }

  private pause({ titles, commitAhead }: Extract<JournalEntry, { kind: 'paused' }>): void {
    this.titlesAtPause ??= titles;
    this.commitAtPause ??= commitAhead;
  }

  /** A closed window's id may be given to one that was never taught. */
  private finish(step: Step): void {
    this.finished.push(step);
    if (step.otherwise?.some(({ to }) => this.forks.get(to)?.seen)) return;
    for (const effect of step.effects) if (effect.kind === 'closed') this.bindings.delete(effect.window);
  }
}
