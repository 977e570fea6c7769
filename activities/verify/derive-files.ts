import { contentFault, formOf } from '../../artifacts-schema/comparison/contents.ts';
import {
  compareFiles,
  isAbsolute,
  type SeenFile,
  tidyPath,
} from '../../artifacts-schema/comparison/files.ts';
import { fitsEntry, type Scope } from '../../artifacts-schema/comparison/values.ts';
import { anyText, literal, reference, type Values } from '../../artifacts-schema/template.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { ExpectedFile, FileVerifier } from '../../artifacts-schema/verifier.ts';
import type { FileChange, WatchedChange } from '../../artifacts-schema/watch.ts';
import { coverage, describeContent } from './derive-content.ts';
import type { Demonstration } from './likeness.ts';
import { patternOf } from './text-patterns.ts';

type Watched = Extract<WatchedChange, { kind: 'file' }>;

const pathOf = ({ path }: Watched, { name }: FileChange) => (name === '' ? path : `${path}/${name}`);

/** The parameter whose value is this path, with or without its extension, or the nearest folder above it. */
function pathParameter(path: string, values: Values): { name: string; length: number } | undefined {
  return Object.entries(values)
    .map(([name, value]) => ({ name, value: tidyPath(value) }))
    .filter(
      ({ value }) =>
        isAbsolute(value) && path.startsWith(value) && /^(\/|\.\w+$|$)/.test(path.slice(value.length)),
    )
    .map(({ name, value }) => ({ name, length: value.length }))
    .toSorted((a, b) => b.length - a.length)[0];
}

/** A watched path stays as it is, though it may hold a value by chance, unless a value is a whole path. */
export function pathTemplate(path: string, { values }: Demonstration): string {
  const parameter = pathParameter(path, values);
  return parameter ? reference(parameter.name) + literal(path.slice(parameter.length)) : literal(path);
}

function nameOf(watched: Watched, file: FileChange, demonstration: Demonstration): string | undefined {
  if (file.name === '') return undefined;
  const path = pathOf(watched, file);
  const parameter = pathParameter(path, demonstration.values);
  if (!parameter || parameter.length <= watched.path.length) return patternOf(file.name, demonstration);
  return reference(parameter.name) + patternOf(path.slice(parameter.length), demonstration);
}

/** A watched file that the demonstration itself named will have another name next time. */
function ownPathTemplate({ path, files: [file] }: Watched, demonstration: Demonstration): string {
  const folder = path.slice(0, path.lastIndexOf('/'));
  const name = path.slice(folder.length + 1);
  const typed = Object.values(demonstration.values).find((value) =>
    [name, name.replace(/\.\w+$/, '')].includes(value),
  );
  if (file?.name !== '' || file.change !== 'new' || !typed) return pathTemplate(path, demonstration);
  return `${pathTemplate(folder, demonstration)}/${demonstration.bind(typed)}${literal(name.slice(typed.length))}`;
}

function expectedFile(watched: Watched, file: FileChange, demonstration: Demonstration): ExpectedFile {
  const name = nameOf(watched, file, demonstration);
  const named = name === undefined ? {} : { name };
  if (file.change === 'deleted') return { change: 'deleted', ...named };
  return { change: 'written', ...named, ...describeContent(file, coverage(name) > 0, demonstration) };
}

function isUnchanged({ change, lines, rows }: FileChange): boolean {
  const edit = lines ?? rows;
  return change === 'changed' && edit !== undefined && edit.gained.length + edit.lost.length === 0;
}

export function fileVerifier(
  watched: Watched,
  demonstration: Demonstration,
  hasCompany: boolean,
): FileVerifier {
  const described = watched.files.map((file) => ({
    file,
    expected: expectedFile(watched, file, demonstration),
  }));
  const ignore = new Set(watched.databases.map(literal));
  const hasMain = hasCompany || described.some(({ expected }) => coverage(expected) > 0);
  const files = described.flatMap(({ file, expected }): ExpectedFile[] => {
    if (!hasMain || coverage(expected) > 0) return [expected];
    // What follows no parameter, beside something that does, is the application's own record keeping.
    const [hidden] = /^(.*\/)?\.[^/]*\/?/.exec(file.name) ?? [];
    if (hidden) ignore.add(literal(hidden) + (hidden.endsWith('/') ? anyText : ''));
    if (hidden) return [];
    const { change, name } = expected;
    const bare = { change, ...(name !== undefined && { name }) };
    if (isUnchanged(file)) return [{ ...bare, optional: true }];
    return [file.lines?.lost.length === 0 && file.change === 'changed' ? expected : bare];
  });
  const path = ownPathTemplate(watched, demonstration);
  return { kind: 'file', path, files, ...(ignore.size > 0 && { ignore: [...ignore] }) };
}

function faultOf(file: FileChange, expected: ExpectedFile, scope: Scope): string | undefined {
  const form = formOf(expected);
  if (!form) return undefined;
  if (!file[form]) return `cannot be read as ${form}`;
  const { whole, gained, lost } = file[form];
  const { loses = [] } = expected;
  const fitted = lost.map((entry) =>
    loses.flatMap((one, index) => (fitsEntry(one, scope.values, entry) ? [index] : [])),
  );
  return contentFault(expected, scope, { whole, edit: { gained, lost: fitted } });
}

/** What a run would conclude from these changes. */
export function judgeFileChanges(verifier: FileVerifier, scope: Scope, watched: Watched): Finding {
  const seen = watched.files.map((file): SeenFile => ({
    path: pathOf(watched, file),
    change: file.change === 'deleted' ? 'deleted' : 'written',
    contentFault: (expected) => faultOf(file, expected, scope),
  }));
  return compareFiles(verifier, scope, seen);
}
