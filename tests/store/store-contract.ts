import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { UsageError } from '../../artifacts-schema/errors.ts';

/** `corrupt(hash)` damages a stored blob behind the store's back. */
export function storeContract(open, corrupt) {
  const blob = (text) => open().put(Buffer.from(text));

  test.each([0, 1, 3_000_000])('returns %i bytes under their SHA-256', async (size) => {
    const bytes = randomBytes(size);
    const hash = await open().put(bytes);
    expect(hash).toBe(createHash('sha256').update(bytes).digest('hex'));
    expect((await open().get(hash)).equals(bytes)).toBe(true);
  });

  test('takes the same bytes many times at once', async () => {
    const [store, bytes] = [open(), randomBytes(1000)];
    const hashes = await Promise.all(Array.from({ length: 16 }, () => store.put(bytes)));
    expect((await store.get(hashes[15])).equals(bytes)).toBe(true);
  });

  test('names a missing blob', async () => {
    const reading = open().get('a'.repeat(64));
    await expect(reading).rejects.toThrow(UsageError);
    await expect(reading).rejects.toThrow(/Blob a{64} is missing/);
  });

  test('names a corrupt blob, and the same bytes repair it', async () => {
    const hash = await blob('precious');
    await corrupt(hash);
    await expect(open().get(hash)).rejects.toThrow(`Blob ${hash} is corrupt`);
    await blob('precious');
    expect(String(await open().get(hash))).toBe('precious');
  });

  test('moves a name only from where the caller saw it', async () => {
    const [store, a, b] = [open(), await blob('a'), await blob('b')];
    const name = `moves/${randomUUID()}`;
    expect(await store.swap(name, a, b)).toBe(false);
    expect(await store.swap(name, undefined, undefined)).toBe(true);
    expect(await store.swap(name, undefined, a)).toBe(true);
    expect(await store.swap(name, undefined, b)).toBe(false);
    expect(await store.swap(name, undefined, undefined)).toBe(false);
    expect(await store.swap(name, b, undefined)).toBe(false);
    expect(await store.swap(name, a, b)).toBe(true);
    expect(await open().resolve(name)).toBe(b);
    expect(await store.swap(name, b, undefined)).toBe(true);
    expect(await store.resolve(name)).toBeUndefined();
    expect(await store.names('moves')).toEqual([]);
    expect(await store.swap(name, undefined, a)).toBe(true);
  });

  test('lists every blob and name, and discards a blob only if it was put before the given time', async () => {
    const store = open();
    const hash = await blob('discardable');
    await store.swap('anywhere/name', undefined, hash);
    expect(await store.names()).toContain('anywhere/name');
    expect(await store.discard(hash, new Date(Date.now() - 60_000))).toBe(0);
    expect(await store.hashes()).toContain(hash);
    expect(await store.discard(hash, new Date(Date.now() + 60_000))).toBe('discardable'.length);
    expect(await store.hashes()).not.toContain(hash);
    expect(await store.discard(hash, new Date(Date.now() + 60_000))).toBe(0);
  });

  test('lets one of several racing moves win', async () => {
    const hashes = await Promise.all(['x', 'y', 'z'].map(blob));
    const won = await Promise.all(hashes.map((hash) => open().swap('race/name', undefined, hash)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await open().resolve('race/name')).toBe(hashes[won.indexOf(true)]);
  });

  test('keeps apart names that a disk would confuse or refuse', async () => {
    const store = open();
    const names = ['Invoice', 'invoice', 'CON', 'a.', '..', 'a', 'a/b', 'a%2Fb', 'ü 請求:*?'].map(
      (name) => `odd/${name}`,
    );
    for (const name of [...names, 'oddity/other']) await store.swap(name, undefined, await blob(name));
    expect((await store.names('odd')).toSorted()).toEqual(names.toSorted());
    for (const name of names) expect(String(await store.get(await store.resolve(name)))).toBe(name);
    expect(Object.fromEntries(await store.entries('odd'))).toEqual(
      Object.fromEntries(await Promise.all(names.map(async (name) => [name, await blob(name)]))),
    );
  });
}
