import type { Monitor } from '../../artifacts-schema/screen.ts';
import { longs, type Connection } from './connection.ts';
import { readText } from './properties.ts';

const getMonitors = 42;
const activeOnly = 1;
const standardDpi = 96;

/** X has one scale for all its monitors. */
async function scaleOf(x: Connection): Promise<number> {
  const dpi = /^Xft\.dpi:\s*([\d.]+)/m.exec((await readText(x, x.root, 'RESOURCE_MANAGER')) ?? '')?.[1];
  return Number(dpi) / standardDpi || 1;
}

/** Empty for a server without RandR 1.5. */
async function monitorRecords(x: Connection): Promise<Buffer[]> {
  const reply = await x
    .extension('randr')
    .then(({ majorOpcode }) => x.askRaw(majorOpcode, getMonitors, longs(x.root, activeOnly)))
    .catch(() => undefined);
  let offset = 24;
  return reply
    ? Array.from({ length: reply.readUInt32LE(4) }, () =>
        reply.subarray(offset, (offset += 24 + 4 * reply.readUInt16LE(offset + 6))),
      )
    : [];
}

export async function readMonitors(x: Connection): Promise<Monitor[]> {
  const [records, scale, { width, height }] = await Promise.all([
    monitorRecords(x),
    scaleOf(x),
    x.ask('GetGeometry', x.root),
  ]);
  if (records.length === 0)
    return [{ name: 'screen', bounds: { x: 0, y: 0, width, height }, scale, primary: true }];
  const primary = records.find((record) => record.readUInt8(4)) ?? records[0];
  return Promise.all(
    records.map(async (record) => ({
      name: await x.ask('GetAtomName', record.readUInt32LE(0)),
      bounds: {
        x: record.readInt16LE(8),
        y: record.readInt16LE(10),
        width: record.readUInt16LE(12),
        height: record.readUInt16LE(14),
      },
      scale,
      primary: record === primary,
    })),
  );
}
