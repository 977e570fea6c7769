import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import type { FrozenFile } from '../../artifacts-schema/episode.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { decode, markedEncoding, withLineFeeds } from '../../targets/perception/documents/text.ts';
import { LocatedYaml, type Path } from '../library/located-yaml.ts';
import { hashOf } from '../store/blobs.ts';
import { errorCodeOf } from '../store/private-files.ts';

const mostBytes = 4 * 2 ** 20;

export const isFile = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isFile() ?? false;

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/** Relative paths that were written on Windows work everywhere. */
export const pathFrom = (folder: string, given: string): string =>
  resolve(folder, given.replaceAll('\\', '/'));

async function readText(path: string): Promise<{ bytes: Buffer; text: string }> {
  const found = await stat(path).catch((error: unknown) => {
    throw errorCodeOf(error) === 'ENOENT' ? new Error('there is no such file') : error;
  });
  if (!found.isFile()) throw new Error('it is not a file');
  if (found.size > mostBytes) throw new Error('it is over the limit of 4 MiB');
  const bytes = await readFile(path);
  try {
    return { bytes, text: withLineFeeds(decode(bytes, markedEncoding(bytes) ?? 'utf-8', { fatal: true })) };
  } catch {
    throw new Error('it is not UTF-8 text; save it as UTF-8');
  }
}

/** A suite, study or reset file, in YAML or JSON. Whatever is wrong with it is refused with its line. */
export class SpecFile<T> {
  readonly content: T;
  readonly frozen: FrozenFile;
  readonly folder: string;
  readonly #yaml: LocatedYaml;

  private constructor(frozen: FrozenFile, text: string, schema: z.ZodType<T>) {
    this.frozen = frozen;
    this.folder = dirname(frozen.path);
    this.#yaml = new LocatedYaml(text, frozen.path);
    this.content = this.#yaml.parse(schema);
  }

  static async read<T>(path: string, schema: z.ZodType<T>): Promise<SpecFile<T>> {
    const { bytes, text } = await readText(path).catch((error: unknown) => {
      throw new UsageError(`${path} cannot be read: ${messageOf(error)}.`);
    });
    return new SpecFile({ path, sha256: hashOf(bytes) }, text, schema);
  }

  refuse(path: Path, message: string): never {
    return this.#yaml.refuse(path, message);
  }

  /** Gives a `UsageError` from `work` the line of `path`. */
  async at<Result>(path: Path, work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof UsageError && !error.message.startsWith(`${this.frozen.path} is malformed`))
        this.refuse(path, error.message);
      throw error;
    }
  }
}
