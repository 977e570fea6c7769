import type { Effect } from './step.ts';
import type { Content, ExpectedFile, ExpectedRow, Field, Verifier } from './verifier.ts';

// Escaped, so that an imported pack cannot hide part of a command from its reviewer.
export const quote = (text: string) =>
  JSON.stringify(text).replace(/[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

const describeField = ({ field, is, hundredths }: Field) =>
  `${field === undefined ? 'some field' : quote(field).slice(1, -1)} = ${quote(is)}${hundredths ? ' in hundredths' : ''}`;

const describeEntry = (entry: string | Field[]) =>
  typeof entry === 'string' ? quote(entry) : `(${entry.map(describeField).join(', ') || 'any row'})`;

const describeList = (entries: Content | (string | Field[])[]) =>
  typeof entries === 'string' ? quote(entries) : entries.map(describeEntry).join(', ') || 'no rows';

const clause = <T>(words: string, part: T | undefined, describe: (part: T) => string) =>
  part === undefined ? [] : [`${words} ${describe(part)}`];

function describeFile({ name, change, holds, gains, loses, partial, optional }: ExpectedFile): string {
  const edit = [...clause('gains', gains, describeList), ...clause('loses', loses, describeList)];
  const content = [...clause(partial ? 'holds at least' : 'holds', holds, describeList), edit.join(' and ')]
    .filter(Boolean)
    .join(', or ');
  const subject = name === undefined ? 'it' : quote(name);
  return `${subject} ${optional ? 'may be' : 'is'} ${change}${content && ` and ${content}`}`;
}

const describeRow = ({ table, change, where, holds, optional }: ExpectedRow) =>
  [
    `${optional ? 'at most one' : 'one'} ${change} row in ${quote(table)}`,
    ...clause('that held', where, describeEntry),
    ...clause('holds', holds, describeEntry),
  ].join(' ');

export const describeEffect = (effect: Effect) =>
  effect.kind === 'element'
    ? `${effect.window} shows ${JSON.stringify({ ...effect.element, value: effect.value, ...effect.states })}`
    : `${effect.window}: ${effect.kind}${effect.kind === 'title' ? ` ${quote(effect.title)}` : effect.kind === 'words' ? ` ${quote(effect.words)}` : ''}`;

function linesOf(verifier: Verifier): string[] {
  const quoteAll = (words: string[]) => words.map(quote).join(' ');
  switch (verifier.kind) {
    case 'file':
    case 'sqlite':
      return [
        `Checks ${quote(verifier.path)}`,
        ...(verifier.kind === 'file' ? verifier.files.map(describeFile) : verifier.rows.map(describeRow)),
        ['nothing else changes', ...clause('apart from', verifier.ignore, quoteAll)].join(' '),
      ];
    case 'command':
      return [
        `Runs the command ${quoteAll(verifier.argv)}`,
        ...clause('with the environment', verifier.env, quoteAll),
        `it exits with ${verifier.exitCode ?? 0}`,
        ...clause('it prints', verifier.output, describeEntry),
      ];
    case 'http':
      return [
        `Requests GET ${quote(verifier.url)}`,
        ...clause('with the headers', verifier.headers, quoteAll),
        `the status is ${verifier.status ?? 200}`,
        ...clause('the body is', verifier.body, describeEntry),
      ];
    case 'screen':
      return ['Checks the screen, which can fail a run but not verify it', describeEffect(verifier.shows)];
  }
}

/** A heading and indented lines for a reviewer, with every command and address in full. */
export const describeVerifier = (verifier: Verifier): string => linesOf(verifier).join('\n  ');
