import { randomBytes } from 'node:crypto';
import {
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { AuditHead, AuditReport } from '../../artifacts-schema/audit.ts';
import { sha256 } from '../wire/build.ts';

// A line is a hash, a space and a JSON entry. The hash covers the one before it and the entry.
const hashLength = 64;
const extension = '.log';
const link = (previous: string, entry: string) => sha256(previous + entry);

/** Begins the name of each log in a folder, so that an anchor says where its log belongs even when that is gone. */
const prefixOf = (folder: string) => `${sha256(`${hostname()}\n${folder}`).slice(0, 8)}-`;

/** One agent's log. Each process has its own, so that appending needs no lock. */
export class AuditLog {
  readonly #name: string;
  readonly #path: string;
  readonly #desktop: string;
  #file: number | undefined;
  #hash: string;
  #entries = 0;
  #bytes = 0;

  constructor(folder: string, desktop: string) {
    const started = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
    this.#name = `${prefixOf(folder)}${started}-${randomBytes(4).toString('hex')}`;
    this.#hash = this.#name;
    this.#path = join(folder, this.#name + extension);
    this.#desktop = desktop;
  }

  /** Synchronous, so that the entry is in the file before the deed is done, even if the agent is then killed. */
  append(operation: string, details: object = {}): void {
    this.#write(this.#open(), { operation, ...details });
  }

  head(): AuditHead {
    this.#open();
    return { log: this.#name, entries: this.#entries, hash: this.#hash };
  }

  #open(): number {
    if (this.#file !== undefined && this.#entries > 0) return this.#file;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    this.#file ??= openSync(this.#path, 'ax', 0o600);
    this.#write(this.#file, { format: 'reprise.audit-log', version: 1, desktop: this.#desktop });
    return this.#file;
  }

  #write(file: number, fields: object): void {
    const entry = JSON.stringify({ timeMs: Date.now(), ...fields });
    const hash = link(this.#hash, entry);
    const line = Buffer.from(`${hash} ${entry}\n`);
    try {
      writeFileSync(file, line);
    } catch (error) {
      // A full disk may have taken part of the line, which would break the chain for good.
      truncateSync(this.#path, this.#bytes);
      throw error;
    }
    this.#bytes += line.length;
    this.#hash = hash;
    this.#entries++;
  }
}

async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

type Findings = { entries: number; anchored: number; problem?: string };

async function checkLog(path: string, log: string, anchors: AuditHead[]): Promise<Findings> {
  if (!existsSync(path)) return { entries: 0, anchored: 0, problem: 'It is missing.' };
  const due = Map.groupBy(anchors, ({ entries }) => entries);
  const found = { entries: 0, anchored: 0 };
  let hash = log;
  for await (const line of linesOf(path)) {
    hash = link(hash, line.slice(hashLength + 1));
    const number = found.entries + 1;
    if (!line.startsWith(`${hash} `)) return { ...found, problem: `Its chain breaks at line ${number}.` };
    const here = due.get(number) ?? [];
    if (here.some((anchor) => anchor.hash !== hash)) {
      return {
        ...found,
        problem: `It was rewritten at or before line ${number}: the history holds another hash.`,
      };
    }
    found.entries = number;
    found.anchored += here.length;
  }
  if (found.anchored === anchors.length) return found;
  return { ...found, problem: `It ends at line ${found.entries}, and the history knows of later ones.` };
}

/** Anchors of other desktops' logs are passed over. */
export async function checkAuditLogs(folder: string, anchors: AuditHead[]): Promise<AuditReport> {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(extension)) : [];
  const anchorsOf = Map.groupBy(
    anchors.filter(({ log }) => log.startsWith(prefixOf(folder))),
    ({ log }) => log,
  );
  const logs = new Set([...files.map((file) => file.slice(0, -extension.length)), ...anchorsOf.keys()]);
  const report: AuditReport = { folder, logs: logs.size, entries: 0, anchored: 0, faults: [] };
  for (const log of logs) {
    const found = await checkLog(join(folder, log + extension), log, anchorsOf.get(log) ?? []);
    report.entries += found.entries;
    report.anchored += found.anchored;
    if (found.problem) report.faults.push({ log, problem: found.problem });
  }
  return report;
}
