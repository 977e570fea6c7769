import { posix, win32 } from 'node:path';

/** A file may be about another machine, so its paths are read by their own look. */
export const pathStyleOf = (root: string) => (/^([a-z]:|\\\\)/i.test(root) ? win32 : posix);

/** Whether `path` lies under `root` and is not the root itself, going by the text alone. */
export function isUnder(root: string, path: string): boolean {
  const style = pathStyleOf(root);
  const way = style.relative(root, path);
  return style.isAbsolute(path) && way !== '' && !style.isAbsolute(way) && way.split(style.sep)[0] !== '..';
}
