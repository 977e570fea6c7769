import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { contentFault, describesEdit, formOf } from '../../artifacts-schema/comparison/contents.ts';
import {
  compareFiles,
  fitsPath,
  pathPattern,
  rootOf,
  type SeenFile,
} from '../../artifacts-schema/comparison/files.ts';
import { fitsEntry, hasWildcards, type Scope } from '../../artifacts-schema/comparison/values.ts';
import { fill } from '../../artifacts-schema/template.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { ExpectedFile, FileVerifier } from '../../artifacts-schema/verifier.ts';
import { type Entry, withheld } from '../../artifacts-schema/watch.ts';
import { entriesOf, identityOf, maxContentBytes } from './contents.ts';
import { difference, pick } from './difference.ts';
import { type Listed, listFiles, type Listing, newestFirst, stampOf } from './listing.ts';
import type { Probe } from './probe.ts';

/** How many files that fit one name have their earlier content noted. */
const maxEditedCandidates = 10;

/** A checksum of each line or row, and for some of them by index, which of `loses` they fit. */
const NotedContent = z.object({ sums: z.array(z.number()), losable: z.record(z.string(), z.array(z.int())) });
type NotedContent = z.infer<typeof NotedContent>;

const Noted = z.object({
  paths: z.array(z.string()),
  stamps: z.array(z.string()),
  /** For each expected file, by path. */
  contents: z.array(z.record(z.string(), NotedContent)),
});

const sumsOf = (entries: Entry[]) => entries.map((entry) => crc32(identityOf(entry)));

function read(path: string, { size }: Listed, expected: ExpectedFile): Entry[] | undefined {
  if (size > maxContentBytes) throw new Error(`${path} is over the limit of ${maxContentBytes / 2 ** 20} MB`);
  const reading = { path, form: formOf(expected) ?? 'lines', delimiter: expected.delimiter };
  return entriesOf(readFileSync(path), reading);
}

export class FileProbe implements Probe {
  readonly subject: string;
  readonly #verifier: FileVerifier;
  readonly #scope: Scope;

  constructor(verifier: FileVerifier, scope: Scope) {
    this.subject = rootOf(verifier, scope.values);
    this.#verifier = verifier;
    this.#scope = scope;
  }

  note(): z.infer<typeof Noted> {
    const listing = this.#list();
    return {
      paths: [...listing.keys()].map(this.#scope.conceal),
      stamps: [...listing.values()].map(stampOf),
      contents: this.#verifier.files.map((expected) => this.#noteContents(expected, listing)),
    };
  }

  judge(noted: unknown): Finding {
    const { paths, stamps, contents } = Noted.parse(noted);
    const before = new Map(paths.map((path, index) => [path, stamps[index]]));
    const seen: SeenFile[] = [];
    for (const [path, listed] of this.#list()) {
      const key = this.#scope.conceal(path);
      const stamp = before.get(key);
      before.delete(key);
      if (stamp === stampOf(listed)) continue;
      const earlier = (expected: ExpectedFile) =>
        stamp ? contents[this.#verifier.files.indexOf(expected)]?.[key] : { sums: [], losable: {} };
      const faultOf = (expected: ExpectedFile) => this.#faultOf(path, listed, expected, earlier(expected));
      seen.push({ path, change: 'written', contentFault: faultOf });
    }
    for (const key of before.keys()) {
      seen.push({ path: this.#revealed(key), change: 'deleted', contentFault: () => undefined });
    }
    return compareFiles(this.#verifier, this.#scope, seen);
  }

  #patternOf(expected: ExpectedFile): string {
    return pathPattern(this.#verifier, expected, this.#scope.values);
  }

  /** A deleted file is known only by its noted name, from which any secret was taken out. */
  #revealed(key: string): string {
    if (!key.includes(withheld)) return key;
    const exact = this.#verifier.files
      .map((file) => this.#patternOf(file))
      .filter((name) => !hasWildcards(name));
    return exact.map((name) => fill(name, {})).find((path) => this.#scope.conceal(path) === key) ?? key;
  }

  /** A value may put an expected file outside the verifier's folder. */
  #list(): Listing {
    const listing = listFiles(this.subject);
    for (const expected of this.#verifier.files) {
      const [fixed = '', ...rest] = fill(this.#patternOf(expected), { '*': '\0', '#': '\0' }).split('\0');
      const place = rest.length > 0 ? posix.dirname(`${fixed}x`) : fixed;
      if (`${place}/`.startsWith(`${this.subject}/`)) continue;
      for (const [path, listed] of listFiles(place)) listing.set(path, listed);
    }
    return listing;
  }

  #noteContents(expected: ExpectedFile, listing: Listing): Record<string, NotedContent> {
    if (!describesEdit(expected)) return {};
    const { loses = [] } = expected;
    const { values, conceal } = this.#scope;
    const pattern = this.#patternOf(expected);
    const candidates = newestFirst([...listing].filter(([path]) => fitsPath(pattern, path)));
    const noted = candidates.slice(0, maxEditedCandidates).map(([path, listed]) => {
      const entries = read(path, listed, expected) ?? [];
      const losable = entries
        .map(
          (entry, at) =>
            [at, loses.flatMap((lost, index) => (fitsEntry(lost, values, entry) ? [index] : []))] as const,
        )
        .filter(([, fitted]) => fitted.length > 0);
      return [conceal(path), { sums: sumsOf(entries), losable: Object.fromEntries(losable) }] as const;
    });
    return Object.fromEntries(noted);
  }

  #faultOf(path: string, listed: Listed, expected: ExpectedFile, earlier?: NotedContent): string | undefined {
    const form = formOf(expected);
    if (!form) return listed.size === 0 && !expected.optional ? 'is empty' : undefined;
    const whole = read(path, listed, expected);
    if (!whole) return `cannot be read as ${form}`;
    if (!earlier) return contentFault(expected, this.#scope, { whole });
    const { gained, lost } = difference(earlier.sums, sumsOf(whole));
    const edit = { gained: pick(whole, gained), lost: lost.map((at) => earlier.losable[at] ?? []) };
    return contentFault(expected, this.#scope, { whole, edit });
  }
}
