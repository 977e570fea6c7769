import { formatPatch, structuredPatch } from 'diff';
import { type Sources, textOf } from './sources.ts';

export type Change = {
  path: string;
  isNew: boolean;
  text?: string;
  added: string[];
  lines: number;
  patch: string;
};

// Comparing two long files that share nothing takes time in the square of their length.
const maxEditLength = 5000;

function changeOf(path: string, old: string | undefined, text: string | undefined): Change {
  const names = [
    old === undefined ? '/dev/null' : `a/${path}`,
    text === undefined ? '/dev/null' : `b/${path}`,
  ] as const;
  const patch = structuredPatch(...names, old ?? '', text ?? '', undefined, undefined, { maxEditLength });
  const lines = patch?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  return {
    ...{ path, text, isNew: old === undefined },
    added: lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
    lines: patch ? lines.filter((line) => /^[+-]/.test(line)).length : Infinity,
    patch: patch ? formatPatch(patch).replace(/^=+\n/, '') : `${path} was rewritten.\n`,
  };
}

export function changesBetween(base: Sources, next: Sources): Change[] {
  return [...new Set([...base.keys(), ...next.keys()])]
    .filter((path) => !base.has(path) || !next.get(path)?.bytes.equals(base.get(path)!.bytes))
    .toSorted()
    .map((path) => changeOf(path, textOf(base, path), textOf(next, path)));
}

export const diffOf = (changes: Change[]): string => changes.map(({ patch }) => patch).join('');
