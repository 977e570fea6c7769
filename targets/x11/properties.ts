import type { Property } from 'x11';
import { unlessLost, type Connection } from './connection.ts';

const mostWords = 0x40_0000;

/** Nothing if the window has no such property, or has gone. */
export async function readProperty(
  x: Connection,
  window: number,
  name: string,
): Promise<Property | undefined> {
  const property = await x
    .ask('GetProperty', 0, window, await x.atom(name), 0, 0, mostWords)
    .catch(unlessLost);
  return property?.type ? property : undefined;
}

export async function readNumbers(x: Connection, window: number, name: string): Promise<number[]> {
  const data = (await readProperty(x, window, name))?.data ?? Buffer.alloc(0);
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(4 * index));
}

export async function readText(x: Connection, window: number, name: string): Promise<string | undefined> {
  const [property, utf8] = await Promise.all([readProperty(x, window, name), x.atom('UTF8_STRING')]);
  return property?.data.toString(property.type === utf8 ? 'utf8' : 'latin1');
}

export async function readAtomNames(x: Connection, window: number, name: string): Promise<string[]> {
  const atoms = await readNumbers(x, window, name);
  return Promise.all(atoms.map(async (atom) => (await x.ask('GetAtomName', atom).catch(unlessLost)) ?? ''));
}
