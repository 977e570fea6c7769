import { unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';

const maxPartMegabytes = 200;
const chunkBytes = 2 ** 20;

export type Attributes = Record<string, string | undefined>;

/** Elements are named without their prefix, which differs between writers. */
export type Visitor = {
  open?: (name: string, attributes: Attributes) => void;
  text?: (text: string) => void;
  close?: (name: string) => void;
  /** Elements to pass over, with all that is in them. */
  skip?: string[];
};

export const isZip = (bytes: Uint8Array): boolean =>
  [0x50, 0x4b, 0x03, 0x04].every((byte, index) => bytes[index] === byte);

/** The zip file of XML parts that an OpenDocument or Office Open XML file is. */
export class OfficePackage {
  readonly #bytes: Uint8Array;
  readonly #sizes = new Map<string, number>();

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    unzipSync(bytes, { filter: ({ name, originalSize }) => !this.#sizes.set(name, originalSize) });
  }

  get parts(): string[] {
    return [...this.#sizes.keys()];
  }

  has(part: string): boolean {
    return this.#sizes.has(part);
  }

  /** A part that is not there reads as empty. */
  bytesOf(part: string): Uint8Array {
    if ((this.#sizes.get(part) ?? 0) > maxPartMegabytes * 2 ** 20) {
      throw new Error(`${part} unpacks to more than the limit of ${maxPartMegabytes} MB`);
    }
    return unzipSync(this.#bytes, { filter: ({ name }) => name === part })[part] ?? new Uint8Array();
  }

  visit(part: string, visitor: Visitor): void {
    const bytes = this.bytesOf(part);
    if (bytes.length === 0) return;
    const parser = parserFor(visitor);
    const decoder = new TextDecoder();
    for (let start = 0; start < bytes.length; start += chunkBytes) {
      parser.write(decoder.decode(bytes.subarray(start, start + chunkBytes), { stream: true }));
    }
    parser.close();
  }
}

function parserFor({ open, text, close, skip = [] }: Visitor): SaxesParser {
  const parser = new SaxesParser();
  const localName = (name: string) => name.slice(name.indexOf(':') + 1);
  let skipping = 0;
  parser.on('opentag', (tag) => {
    const name = localName(tag.name);
    if (skipping > 0 || skip.includes(name)) skipping++;
    else open?.(name, tag.attributes);
  });
  parser.on('closetag', (tag) => {
    if (skipping > 0) skipping--;
    else close?.(localName(tag.name));
  });
  for (const event of ['text', 'cdata'] as const) {
    parser.on(event, (characters) => (skipping > 0 ? undefined : text?.(characters)));
  }
  return parser;
}
