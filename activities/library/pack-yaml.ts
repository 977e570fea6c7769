import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { refuseNewer } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { Pack } from '../../artifacts-schema/pack.ts';

type Path = PropertyKey[];
type Issue = z.core.$ZodIssue;
type Fault = { offset: number; message: string };

const mostAliases = 200;
const mostFaultsShown = 10;

const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

export const documentOf = (pack: Pack): Document => new Document(pack, { aliasDuplicateObjects: false });

export function toYaml(document: Document): string {
  const holdsOnlyNumbers = (values: unknown[]) =>
    values.every((value) => isScalar(value) && typeof value.value === 'number');
  visit(document, {
    Map: (_, map) => void (map.flow = holdsOnlyNumbers(map.items.map(({ value }) => value))),
    Seq: (_, list) => void (list.flow = holdsOnlyNumbers(list.items)),
  });
  // With no block scalars, an editor that trims lines or changes their endings cannot change a value.
  return document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, singleQuote: false });
}

/** A pack as a person may have written it. Every complaint about it gives a line of `source`. */
export class PackYaml {
  readonly document: Document;
  readonly #lines = new LineCounter();
  readonly #source: string;

  constructor(text: string, source: string) {
    this.#source = source;
    // The library's own check of keys takes time in the square of their number.
    this.document = parseDocument(text, {
      lineCounter: this.#lines,
      stringKeys: true,
      uniqueKeys: false,
      prettyErrors: false,
      merge: true,
    });
    const { errors, warnings } = this.document;
    this.#refuse(
      [...errors, ...warnings].map(({ pos, code, message }) => ({
        offset: pos[0],
        message: code === 'MULTIPLE_DOCS' ? 'a pack is one document, and another starts here' : message,
      })),
    );
    refuseNewer(Pack, { version: this.document.get('version') }, source);
    this.#refuse(structuralFaults(this.document));
  }

  refuseAt(node: Node, message: string): never {
    throw this.#error([{ offset: offsetOf(node), message }]);
  }

  toPack(): Pack {
    for (;;) {
      const { data, error } = Pack.safeParse(this.#toJs());
      if (data) return data;
      if (!this.#keepAsText(error.issues))
        throw this.#error(error.issues.map((issue) => this.#locate(issue)));
    }
  }

  #toJs(): unknown {
    try {
      return this.document.toJS({ maxAliasCount: mostAliases });
    } catch (error) {
      throw this.#error([{ offset: 0, message: messageOf(error) }]);
    }
  }

  /** YAML reads a bare 007, 1.10 or true as a number or a flag. Where the pack wants text, it gets what was written. */
  #keepAsText(issues: Issue[], base: Path = []): boolean {
    const kept = issues.map((issue) => {
      const path = [...base, ...issue.path];
      if (issue.code === 'invalid_union') return this.#keepAsText(issue.errors.flat(), path);
      const node = this.document.getIn(path, true);
      if (issue.code !== 'invalid_type' || issue.expected !== 'string' || !isScalar(node)) return false;
      if (node.value === null || typeof node.value === 'string' || node.source === undefined) return false;
      node.value = node.source;
      return true;
    });
    return kept.includes(true);
  }

  #locate(issue: Issue): Fault {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    let node: unknown = this.document.contents;
    let offset = offsetOf(node);
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
        : undefined;
      node = isCollection(node) ? node.get(key, true) : undefined;
      offset = offsetOf(pair?.key ?? node) || offset;
    }
    const cause = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
    const message = cause.replace(/^Invalid input: (expected .*, received undefined)$/, 'it is missing');
    return { offset, message: `${issue.path.join('.') || 'top level'}: ${message}` };
  }

  #refuse(faults: Fault[]): void {
    if (faults.length > 0) throw this.#error(faults);
  }

  #error(faults: Fault[]): UsageError {
    const lines = faults
      .slice(0, mostFaultsShown)
      .map(({ offset, message }) => `\n  line ${this.#lines.linePos(offset).line}: ${message.slice(0, 300)}`);
    return new UsageError(`${this.#source} is malformed. Correct this and try again:${lines.join('')}`);
  }
}

function structuralFaults(document: Document): Fault[] {
  const faults: Fault[] = [];
  let aliases = 0;
  visit(document, {
    Alias(_, alias) {
      if (++aliases === mostAliases)
        faults.push({
          offset: offsetOf(alias),
          message: `a pack can have fewer than ${mostAliases} aliases`,
        });
    },
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (seen.has(String(key)))
          faults.push({ offset: offsetOf(key), message: `"${String(key)}" is given twice` });
        seen.add(String(key));
      }
    },
  });
  return faults;
}
