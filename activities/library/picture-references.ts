import { type Document, isMap, isPair, isScalar, type Scalar, visit } from 'yaml';

export type PictureReference = {
  /** Holds a hash in the store, and a file's path in a folder. */
  node: Scalar<string>;
  /** A run compares the screen with it. The others only show a reviewer the demonstration. */
  needed: boolean;
  /** Says where in the pack it is used, such as `save-as-target`. */
  label: string;
};

export function pictureReferences(document: Document): PictureReference[] {
  const references: PictureReference[] = [];
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(value) || typeof value.value !== 'string') return;
      const keys = [...ancestors.filter(isPair).map((pair) => String(pair.key)), String(key)];
      const place = keys.slice(-2).join('.');
      const needed = String(key) === 'image';
      if (!needed && place !== 'source.before' && place !== 'source.after') return;
      const step = ancestors.filter(isMap).find((map) => map.has('id'));
      const label = `${step ? String(step.get('id')) : 'check'}-${needed ? keys.at(-3) : String(key)}`;
      references.push({ node: value as Scalar<string>, needed, label });
    },
  });
  return references;
}
