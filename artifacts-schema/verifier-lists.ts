import { parametersUsedBy, renamed } from './pack-soundness.ts';
import type { Content, Verifier } from './verifier.ts';

type Repeat = <Part>(part: Part) => Part[];

/** Replaces each expected row, file or line of text that refers to a list with what `repeat` makes of it. */
export function repeatParts(verifier: Verifier, list: string, repeat: Repeat): Verifier {
  const each = <Part>(parts: Part[]) =>
    parts.flatMap((part) => (parametersUsedBy(part).includes(list) ? repeat(part) : [part]));
  const inContent = (content: Content | undefined) =>
    typeof content === 'string' ? each(content.split('\n')).join('\n') : content && each(content);
  if (verifier.kind === 'sqlite') return { ...verifier, rows: each(verifier.rows) };
  if (verifier.kind !== 'file') return verifier;
  const files = verifier.files.flatMap((file) =>
    parametersUsedBy(file.name).includes(list)
      ? repeat(file)
      : { ...file, holds: inContent(file.holds), gains: inContent(file.gains) },
  );
  return { ...verifier, files };
}

/** The verifier for a run whose list has `count` items. */
export const forItems = (verifier: Verifier, list: string, count: number): Verifier =>
  repeatParts(verifier, list, (part) =>
    Array.from({ length: count }, (_, index) =>
      renamed(part, (name) =>
        name.startsWith(`${list}.`) ? `${list}.${index + 1}${name.slice(list.length)}` : name,
      ),
    ),
  );
