import { extname } from 'node:path';
import { transform } from 'esbuild';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Capabilities, Settings } from '../../../artifacts-schema/optimize/settings.ts';
import { sum } from '../../../artifacts-schema/optimize/sums.ts';
import type { Change } from './changes.ts';
import { cardOf, isHidden, isSkipped, matches } from './sources.ts';

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const dependencies =
  /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|package(-lock)?\.json|[^/]*\.lock)$/;
const loaders = new Map(
  Object.entries({ '.ts': 'ts', '.mts': 'ts', '.js': 'js', '.mjs': 'js', '.cjs': 'js' } as const),
);
// A shorter id is too likely to be an ordinary word or number.
const shortestId = 4;

/** Why the Engineer may not write or delete a file, if it may not. */
export function pathFault(path: string, isNew: boolean, settings: Settings): string | undefined {
  const { harness } = settings;
  if (path.split('/').some((part) => /^\.{0,2}$|[\\:\p{Cc}]|^__proto__$/u.test(part)))
    return `${JSON.stringify(path)} is not a plain path within the harness.`;
  if (path === cardOf(settings)) return undefined;
  if (
    isHidden(path, harness) ||
    isSkipped(path, harness) ||
    matches(path, harness.readOnly) ||
    dependencies.test(path)
  )
    return `${path} is read-only.`;
  if (matches(path, isNew ? harness.create : harness.editable)) return undefined;
  return `${path} is not among the paths that may be ${isNew ? 'created' : 'edited'}.`;
}

/** Every split's ids get the same answer, so trying one does not tell which split it is in. */
function contentFaults({ path, added }: Change, { forbidden }: Capabilities, taskIds: string[]): string[] {
  const wordsOf = (text: string) =>
    ` ${text
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .join(' ')} `;
  const text = `${path}\n${added.join('\n')}`;
  const words = wordsOf(text);
  const namesTask =
    uuid.test(text) || taskIds.some((id) => id.length >= shortestId && words.includes(wordsOf(id)));
  return [
    ...(namesTask ? [`${path} names a task id. An edit must work for tasks that it has not seen.`] : []),
    ...forbidden
      .filter((source) => new RegExp(source).test(text))
      .map((source) => `${path} matches the forbidden pattern ${source}.`),
  ];
}

async function syntaxFaults({ path, text }: Change): Promise<string[]> {
  const loader = loaders.get(extname(path));
  try {
    if (text !== undefined && loader) await transform(text, { loader, logLevel: 'silent' });
    if (text !== undefined && extname(path) === '.json') JSON.parse(text);
    return [];
  } catch (error) {
    return [`${path} does not parse: ${messageOf(error).slice(0, 500)}`];
  }
}

/** The checks that run none of the candidate's code. */
export async function level0(changes: Change[], settings: Settings, taskIds: string[]): Promise<string[]> {
  const { maxFiles, maxLines } = settings.harness;
  const card = cardOf(settings);
  const lines = sum(changes.map((change) => change.lines));
  if (changes.every(({ path }) => path === card)) return ['No source file has changed.'];
  if (changes.length > maxFiles)
    return [`${changes.length} files have changed, and the limit is ${maxFiles}.`];
  return [
    ...(lines > maxLines ? [`More lines have changed than the limit of ${maxLines}.`] : []),
    ...(changes.some(({ path, text }) => path === card && text)
      ? []
      : [`${card} must say what has changed.`]),
    ...changes.flatMap(({ path, isNew }) => pathFault(path, isNew, settings) ?? []),
    ...changes.flatMap((change) => contentFaults(change, settings.harness, taskIds)),
    ...(await Promise.all(changes.map(syntaxFaults))).flat(),
  ];
}
