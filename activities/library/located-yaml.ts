import {
  type Document,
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
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';

export type Path = PropertyKey[];
type Issue = z.core.$ZodIssue;
type Fault = { offset: number; message: string };

const mostAliases = 200;
const mostFaultsShown = 10;

const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** Of a union whose members differ in type, only the member of the value's own type has anything to say. */
function nearest(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherType = ({ code, path }: Issue) => code === 'invalid_type' && path.length === 0;
  const [only, another] = issue.errors.filter((member) => !member.some(isOtherType));
  if (!only || another) return [issue];
  return only.flatMap((inner) => nearest({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** YAML or JSON as a person may have written it. Every complaint about it gives a line of `source`. */
export class LocatedYaml {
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
        message: code === 'MULTIPLE_DOCS' ? 'it must be one document, and another starts here' : message,
      })),
    );
    this.#refuse(structuralFaults(this.document));
  }

  refuseAt(node: Node, message: string): never {
    throw this.#error([{ offset: offsetOf(node), message }]);
  }

  /** For what is wrong with the value at `path` that its schema cannot see. */
  refuse(path: Path, message: string): never {
    throw this.#error([
      { offset: this.#offsetAt(path), message: `${path.join('.') || 'top level'}: ${message}` },
    ]);
  }

  parse<T>(schema: z.ZodType<T>): T {
    for (;;) {
      const { data, error } = schema.safeParse(this.#toJs());
      if (!error) return data;
      if (!this.#keepAsText(error.issues))
        throw this.#error(error.issues.flatMap(nearest).map((issue) => this.#locate(issue)));
    }
  }

  #toJs(): unknown {
    try {
      return this.document.toJS({ maxAliasCount: mostAliases });
    } catch (error) {
      throw this.#error([{ offset: 0, message: messageOf(error) }]);
    }
  }

  /** YAML reads a bare 007, 1.10 or true as a number or a flag. Where the schema wants text, it gets what was written. */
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

  #offsetAt(path: Path): number {
    let node: unknown = this.document.contents;
    let offset = offsetOf(node);
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
        : undefined;
      node = isCollection(node) ? node.get(key, true) : undefined;
      offset = offsetOf(pair?.key ?? node) || offset;
    }
    return offset;
  }

  #locate(issue: Issue): Fault {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const offset = this.#offsetAt(path);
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
      .map(({ offset, message }) => `\n  line ${this.#lines.linePos(offset).line}: ${message.slice(0, 600)}`);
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
          message: `it can have fewer than ${mostAliases} aliases`,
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
