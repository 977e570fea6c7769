import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { hashOf } from '../store/blobs.ts';
import { errorCodeOf } from '../store/private-files.ts';
import { PackYaml } from './pack-yaml.ts';
import { pictureReferences } from './picture-references.ts';

/** `pictures` has each file that the pack names, by its path from the folder. */
export type PackFolder = { pack: Pack; pictures: Map<string, Buffer> };

export const packFile = 'pack.yaml';

const mebibyte = 2 ** 20;
const limits = { yaml: 8 * mebibyte, picture: 32 * mebibyte, pictures: 512 * mebibyte, pixels: 100_000_000 };
const pngStart = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

async function readInside(folder: string, name: string, mostBytes: number): Promise<Buffer> {
  const isOutside = (path: string) =>
    isAbsolute(relative(folder, path)) || relative(folder, path).split(sep)[0] === '..';
  if (isAbsolute(name) || isOutside(resolve(folder, name)))
    throw new Error('it is not a path within the folder');
  const path = await realpath(join(folder, name)).catch((error: unknown) => {
    throw errorCodeOf(error) === 'ENOENT' ? new Error('there is no such file') : error;
  });
  if (isOutside(path)) throw new Error('it is a link that leads out of the folder');
  const status = await stat(path);
  if (!status.isFile()) throw new Error('it is not a plain file');
  if (status.size > mostBytes) throw new Error(`it is over the limit of ${mostBytes / mebibyte} MiB`);
  return readFile(path);
}

async function readPicture(folder: string, name: string): Promise<Buffer> {
  const bytes = await readInside(folder, name, limits.picture);
  if (!bytes.subarray(0, pngStart.length).equals(pngStart) || !bytes.includes('IEND'))
    throw new Error('it is not a whole PNG');
  if (bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > limits.pixels)
    throw new Error('it has over 100 million pixels');
  return bytes;
}

function decode(bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text; save it as UTF-8');
  }
}

async function readYaml(path: string): Promise<{ folder: string; yaml: PackYaml }> {
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  const [place, name] = isFile ? [dirname(path), basename(path)] : [path, packFile];
  const folder = await realpath(place).catch(() => place);
  const text = await readInside(folder, name, limits.yaml)
    .then(decode)
    .catch((error: unknown) => {
      throw new UsageError(
        `${join(place, name)} cannot be read: ${messageOf(error)}. A pack is a folder such as "reprise export" writes.`,
      );
    });
  return { folder, yaml: new PackYaml(text, join(place, name)) };
}

/** `path` is a folder, or the YAML file in it. Nothing outside that folder is read. */
export async function readPackFolder(path: string): Promise<PackFolder> {
  const { folder, yaml } = await readYaml(path);
  const pictures = new Map<string, Buffer>();
  let total = 0;
  for (const { node } of pictureReferences(yaml.document)) {
    if (Hash.safeParse(node.value).success) continue;
    const name = node.value.replaceAll('\\', '/');
    const bytes =
      pictures.get(name) ??
      (await readPicture(folder, name).catch((error: unknown) =>
        yaml.refuseAt(node, `"${name}" cannot be used: ${messageOf(error)}`),
      ));
    if ((total += bytes.length) > limits.pictures)
      yaml.refuseAt(node, `the pictures are over the limit of ${limits.pictures / mebibyte} MiB`);
    pictures.set(name, bytes);
    node.value = hashOf(bytes);
  }
  return { pack: yaml.toPack(), pictures };
}
