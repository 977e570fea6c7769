import { Document, isScalar, visit } from 'yaml';
import { refuseNewer } from '../../artifacts-schema/artifact.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { LocatedYaml } from './located-yaml.ts';

export const documentOf = (pack: Partial<Pack>): Document =>
  new Document(pack, { aliasDuplicateObjects: false });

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

/** A pack or a part of one, with its pictures named by hash. */
export const yamlOf = (part: Partial<Pack>): string => toYaml(documentOf(part));

export class PackYaml extends LocatedYaml {
  constructor(text: string, source: string) {
    super(text, source);
    refuseNewer(Pack, { version: this.document.get('version') }, source);
  }

  toPack(): Pack {
    return this.parse(Pack);
  }
}
