import { fill, literal, matches, partsOf, reference, type Values } from '../template.ts';
import type { Finding } from '../verdict.ts';
import type { ExpectedFile, FileVerifier } from '../verifier.ts';
import { pair, refutation } from './pairing.ts';
import { matchesAny, quote, quotePattern, type Scope } from './values.ts';

export type SeenFile = {
  /** Absolute, as `tidyPath` writes it. */
  path: string;
  change: ExpectedFile['change'];
  contentFault: (expected: ExpectedFile) => string | undefined;
};

/** What editors, file managers and SQLite keep beside a person's files. */
const scratch = [
  /^(\.~lock\..*#|~\$.*|\.#.*|#.*#|\..*\.sw[a-p]|\.goutputstream-.*|\.nfs[\da-f]+|\.fuse_hidden.*|\._.*)$/,
  /^(\.DS_Store|Thumbs\.db|desktop\.ini|\.directory)$/i,
  /(~|\.(tmp|temp|bak|lock|lck|part|crdownload|kate-swp|l(acc)?db)|-(wal|shm|journal))$/i,
];

export function isScratch(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return scratch.some((pattern) => pattern.test(name));
}

const isWindowsPath = (path: string) => /^([a-z]:|\\\\|\/\/)/i.test(path);
export const isAbsolute = (path: string): boolean => /^([a-z]:[\\/]|\\\\|\/)/i.test(path);

/** One spelling for a path on any system: `/` between parts, and none at the end. */
export const tidyPath = (path: string): string =>
  (isWindowsPath(path) ? path.replaceAll('\\', '/') : path)
    .replace(/(?<=.)\/(\.?\/)*/g, '/')
    .replace(/(?<=[^:])\/$/, '');

export const rootOf = (verifier: FileVerifier, values: Values): string =>
  tidyPath(fill(verifier.path, values));

/** The absolute path that is expected, as a pattern with no parameter left in it. */
export function pathPattern(verifier: FileVerifier, { name }: ExpectedFile, values: Values): string {
  const root = literal(rootOf(verifier, values));
  if (name === undefined) return root;
  const filled = partsOf(name).map((part) => {
    if ('text' in part) return literal(part.text);
    return /^[*#]$/.test(part.name) ? reference(part.name) : literal(fill(reference(part.name), values));
  });
  return tidyPath(isAbsolute(filled.join('')) ? filled.join('') : `${root}/${filled.join('')}`);
}

export const fitsPath = (pattern: string, path: string): boolean =>
  isWindowsPath(path) ? matches(pattern.toLowerCase(), {}, path.toLowerCase()) : matches(pattern, {}, path);

export function compareFiles(verifier: FileVerifier, scope: Scope, changes: SeenFile[]): Finding {
  const { values } = scope;
  const root = rootOf(verifier, values);
  const nameOf = (path: string) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path);
  const subject = ({ path }: SeenFile) => (path === root ? 'it' : quote(nameOf(path), scope));
  const isStray = ({ path }: SeenFile) =>
    !isScratch(path) && !matchesAny(verifier.ignore, values, nameOf(path));
  const isLike = (expected: ExpectedFile, file: SeenFile) =>
    expected.change === file.change && fitsPath(pathPattern(verifier, expected, values), file.path);
  const fits = (expected: ExpectedFile, file: SeenFile) =>
    isLike(expected, file) && !file.contentFault(expected);

  const paired = pair(verifier.files, changes, fits, ({ optional }) => optional);
  const extra = new Set(paired.extra.filter(isStray));
  if (paired.missing.length + extra.size === 0) {
    const done = changes.filter((file) => !paired.extra.includes(file));
    const list = done.map((file) => `${subject(file)} was ${file.change}`).join(', ');
    return {
      verdict: 'confirmed',
      reason: `${root}: ${list ? `${list} as expected, and nothing else` : 'nothing'} changed.`,
    };
  }
  const faults = paired.missing.map((expected) => {
    const nearest = paired.extra.find((file) => isLike(expected, file));
    if (nearest) extra.delete(nearest);
    if (nearest) return `${subject(nearest)} ${nearest.contentFault(expected)}`;
    return `${expected.name === undefined ? 'it' : quotePattern(expected.name, scope)} was not ${expected.change}`;
  });
  const strays = [...extra].map((file) => `${subject(file)} was ${file.change}, which was not expected`);
  return refutation(root, [...faults, ...strays], !changes.some(isStray));
}
