import { constants, type FileHandle, open } from 'node:fs/promises';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { textOfFile } from '../batch/files/text-file.ts';
import { errorCodeOf } from '../store/private-files.ts';

const mostBytes = 64 * 2 ** 20;
const [pngStart, pngEnd] = ['89504e470d0a1a0a', '49454e44ae426082'];

/** Code under test may have written it, so a link is not followed and a pipe is not waited on. */
async function withFile<T>(path: string, use: (file: FileHandle, size: number) => Promise<T>) {
  let file: FileHandle | undefined;
  try {
    file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const status = await file.stat();
    if (!status.isFile()) throw new Error('it is not a plain file');
    if (status.size > mostBytes) throw new Error('it is over the limit of 64 MiB');
    return await use(file, status.size);
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return undefined;
    const cause = errorCodeOf(error) === 'ELOOP' ? 'it is a link' : messageOf(error);
    throw new UsageError(`${path} cannot be read: ${cause}.`);
  } finally {
    await file?.close();
  }
}

export const readPlainFile = (path: string): Promise<Buffer | undefined> =>
  withFile(path, (file) => file.readFile());

export async function readPlainText(path: string): Promise<string | undefined> {
  const bytes = await readPlainFile(path);
  return bytes && textOfFile(path, bytes, undefined, 'Save it as UTF-8.');
}

export function parseJsonAt(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${place} is not JSON: ${messageOf(error)}.`);
  }
}

export async function readPlainJson(path: string): Promise<unknown> {
  const text = await readPlainText(path);
  return text === undefined ? undefined : parseJsonAt(path, text);
}

/** Reads only its two ends, which is enough to find one that a crash cut short. */
export async function checkPng(path: string): Promise<void> {
  const isWhole = await withFile(path, async (file, size) => {
    const bytesAt = async (position: number) =>
      (await file.read(Buffer.alloc(8), 0, 8, position)).buffer.toString('hex');
    return size > 16 && (await bytesAt(0)) === pngStart && (await bytesAt(size - 8)) === pngEnd;
  });
  if (!isWhole) throw new UsageError(`${path} is ${isWhole === undefined ? 'missing' : 'not a whole PNG'}.`);
}
