import { expect, test } from '@jest/globals';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { launchOnWindows, pathOnWindows } from '../../targets/client/windows-host.ts';

test.each([
  ['missing', '/no/such/node.exe'],
  ['for Linux', process.execPath],
])('says how to get Node for Windows when the one named is %s', async (_, node) => {
  const launching = launchOnWindows({ kind: 'windows', background: false }, { REPRISE_WINDOWS_NODE: node });
  await expect(launching).rejects.toThrow(UsageError);
  await expect(launching).rejects.toThrow(/winget\.exe install/);
});

test.each([
  ['C:\\Orders\\orders.db', 'C:\\Orders\\orders.db'],
  ['\\\\server\\share\\orders', '\\\\server\\share\\orders'],
  ['/mnt/d/My orders', 'd:/My orders'],
  ['notes', 'c:/Users/ann/notes'],
  ['/mnt/data/notes', '/mnt/data/notes'],
])('names %s as Windows does', (path, expected) => {
  expect(pathOnWindows(path, '/mnt/c/Users/ann')).toBe(expected);
});
