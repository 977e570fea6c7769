import { randomUUID } from 'node:crypto';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
  type S3ClientConfig,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { z } from 'zod';
import { artifact, Hash, parseArtifact } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { checkedBlob, hashOf } from './blobs.ts';
import type { Store } from './store.ts';

/**
 * A removed name stays, without a hash, because not every server deletes conditionally.
 * `move` is random: it lets a writer whose answer was lost recognise its own write.
 */
const Pointer = artifact('pointer', { hash: Hash.optional(), move: z.string() });

const statusOf = (error: unknown) =>
  error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
const isLostRace = (error: unknown) => [409, 412].includes(statusOf(error) ?? 0);

// Servers that keep objects as files confuse `a` with `a/b`, and tidy `..` away.
const encodePart = (part: string) => encodeURIComponent(part).replace(/^\./, '%2E');
const encodeName = (name: string) => name.split('/').map(encodePart).join('/');
const pointerSuffix = '=';

/** Credentials, region and endpoint come from the SDK's usual variables and files. */
export class S3Store implements Store {
  readonly #client: S3Client;
  readonly #bucket: string;
  readonly #prefix: string;
  /** Concurrent puts of one key stall some servers. */
  readonly #uploads = new Map<Hash, Promise<unknown>>();

  constructor(bucket: string, prefix = '', config: S3ClientConfig = {}) {
    const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3 } = process.env;
    this.#client = new S3Client({
      forcePathStyle: Boolean(config.endpoint ?? AWS_ENDPOINT_URL_S3 ?? AWS_ENDPOINT_URL),
      requestHandler: { connectionTimeout: 5000, socketTimeout: 30_000 },
      ...config,
    });
    this.#bucket = bucket;
    this.#prefix = prefix && `${prefix}/`;
  }

  async put(bytes: Uint8Array): Promise<Hash> {
    const hash = hashOf(bytes);
    const upload =
      this.#uploads.get(hash) ??
      this.#write(`blobs/${hash}`, bytes).finally(() => this.#uploads.delete(hash));
    this.#uploads.set(hash, upload);
    await upload;
    return hash;
  }

  async get(hash: Hash): Promise<Buffer> {
    const key = `blobs/${Hash.parse(hash)}`;
    return checkedBlob(hash, (await this.#read(key))?.bytes, `s3://${this.#bucket}/${this.#prefix}${key}`);
  }

  async resolve(name: string): Promise<Hash | undefined> {
    return (await this.#pointer(name))?.hash;
  }

  async swap(name: string, expected: Hash | undefined, next: Hash | undefined): Promise<boolean> {
    const seen = await this.#pointer(name);
    if (seen?.hash !== expected) return false;
    if (next === expected) return true;
    const pointer: z.infer<typeof Pointer> = {
      format: 'reprise.pointer',
      version: 1,
      hash: next,
      move: randomUUID(),
    };
    const condition = seen ? { IfMatch: seen.tag } : { IfNoneMatch: '*' };
    const written = await this.#write(this.#keyOf(name), JSON.stringify(pointer), condition);
    return written || (await this.#pointer(name))?.move === pointer.move;
  }

  async names(folder?: string): Promise<string[]> {
    return (await this.entries(folder)).map(([name]) => name);
  }

  async entries(folder?: string): Promise<[string, Hash][]> {
    const start = `${this.#prefix}names/`;
    const pages = await this.#list(folder === undefined ? start : `${start}${encodeName(folder)}/`);
    const found: [string, Hash][] = [];
    for (const { Contents = [] } of pages) {
      const names = Contents.map(({ Key = '' }) =>
        decodeURIComponent(Key.slice(start.length, -pointerSuffix.length)),
      );
      const hashes = await Promise.all(names.map((name) => this.resolve(name)));
      for (const [index, name] of names.entries()) if (hashes[index]) found.push([name, hashes[index]]);
    }
    return found.toSorted(([a], [b]) => (a < b ? -1 : 1));
  }

  async hashes(): Promise<Hash[]> {
    const start = `${this.#prefix}blobs/`;
    const keys = (await this.#list(start)).flatMap(({ Contents = [] }) => Contents);
    return keys.map(({ Key = '' }) => Key.slice(start.length)).filter((name) => Hash.safeParse(name).success);
  }

  async discard(hash: Hash, time: Date): Promise<number> {
    const object = { Bucket: this.#bucket, Key: `${this.#prefix}blobs/${Hash.parse(hash)}` };
    const found = await this.#client
      .send(new HeadObjectCommand(object))
      .catch((error: unknown) => (statusOf(error) === 404 ? undefined : this.#fail(error)));
    // S3 rounds times down to the second.
    if (!found?.LastModified || found.LastModified.getTime() + 1000 > time.getTime()) return 0;
    await this.#client.send(new DeleteObjectCommand(object)).catch(this.#fail);
    return found.ContentLength ?? 0;
  }

  #list(Prefix: string) {
    const query = { Bucket: this.#bucket, Prefix };
    return Array.fromAsync(paginateListObjectsV2({ client: this.#client }, query)).catch(this.#fail);
  }

  #keyOf(name: string): string {
    return `names/${encodeName(name)}${pointerSuffix}`;
  }

  async #pointer(name: string) {
    const found = await this.#read(this.#keyOf(name));
    return (
      found && {
        ...parseArtifact(Pointer, JSON.parse(String(found.bytes)), `The name ${name}`),
        tag: found.tag,
      }
    );
  }

  async #read(key: string) {
    try {
      const { Body, ETag } = await this.#client.send(
        new GetObjectCommand({ Bucket: this.#bucket, Key: this.#prefix + key }),
      );
      return { bytes: Buffer.from((await Body?.transformToByteArray()) ?? []), tag: ETag };
    } catch (error) {
      return error instanceof S3ServiceException && error.name === 'NoSuchKey'
        ? undefined
        : this.#fail(error);
    }
  }

  async #write(
    key: string,
    Body: string | Uint8Array,
    condition?: { IfMatch?: string; IfNoneMatch?: string },
  ) {
    try {
      await this.#client.send(
        new PutObjectCommand({ Bucket: this.#bucket, Key: this.#prefix + key, Body, ...condition }),
      );
      return true;
    } catch (error) {
      return condition && isLostRace(error) ? false : this.#fail(error);
    }
  }

  /** A refusal needs a person. Anything else may pass, so activities try again. */
  readonly #fail = (error: unknown): never => {
    const refused = [400, 401, 403, 404].includes(statusOf(error) ?? 0);
    const message = `The store s3://${this.#bucket} ${refused ? 'refused a request' : 'cannot be reached'} (${messageOf(error)}).`;
    throw new (refused ? UsageError : Error)(`${message} Check REPRISE_STORE and the AWS_ variables.`, {
      cause: error,
    });
  };
}
