import type { Recorded, RecordRange } from 'x11';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Undo } from '../desktop.ts';
import { Connection, eventCodes } from './connection.ts';
import type { Environment } from './display.ts';

export type DeviceEvent = { kind: 'event'; code: number; detail: number; state: number; at: Point };

/** What the server did, in the order in which it did it. */
export type Happening =
  | DeviceEvent
  /** Comes just before the event that it causes, if it causes one. */
  | { kind: 'faked'; ours: boolean; code: number; detail: number }
  /** Comes just before the core event of the same key, from the device that has the key. */
  | { kind: 'device-key'; state: number }
  | { kind: 'rebound'; keycode: number; keysyms: number[] }
  | { kind: 'layout-loaded' };

const categories = { fromServer: 0, fromClient: 1, started: 4 };
const allClients = 3;
const changeKeyboardMapping = 100;
const fakeInput = 2;
const xkbLoads = { setMap: 9, getKeyboardByName: 23 };
const flushEveryMs = 20;

function parseEvent(bytes: Buffer): Happening {
  const [code, state] = [bytes.readUInt8(0) & 0x7f, bytes.readUInt16LE(28)];
  if (code > eventCodes.motion) return { kind: 'device-key', state };
  return {
    kind: 'event',
    code,
    detail: bytes.readUInt8(1),
    state,
    at: { x: bytes.readInt16LE(20), y: bytes.readInt16LE(22) },
  };
}

function parseRebinding(request: Buffer): Happening[] {
  const [, count = 0, , , first = 0, width = 0] = request;
  if (request.length < 8 + 4 * count * width) return [];
  return Array.from({ length: count }, (_, row) => ({
    kind: 'rebound',
    keycode: first + row,
    keysyms: Array.from({ length: width }, (_, column) =>
      request.readUInt32LE(8 + 4 * (row * width + column)),
    ),
  }));
}

function* split(data: Buffer, lengthAt: (offset: number) => number): Generator<Buffer> {
  for (let offset = 0; offset + 4 <= data.length;) {
    const length = lengthAt(offset) || data.length;
    yield data.subarray(offset, (offset += length));
  }
}

function parse({ category, data, xidBase }: Recorded, x: Connection, xtestOpcode: number): Happening[] {
  if (category === categories.fromServer)
    return Array.from(
      split(data, () => 32),
      parseEvent,
    );
  if (category !== categories.fromClient) return [];
  return [...split(data, (offset) => 4 * data.readUInt16LE(offset + 2))].flatMap((request) => {
    const [opcode, , , , code = 0, detail = 0] = request;
    if (opcode === changeKeyboardMapping) return parseRebinding(request);
    return opcode === xtestOpcode
      ? { kind: 'faked', ours: x.isOurs(xidBase), code, detail }
      : { kind: 'layout-loaded' };
  });
}

async function rangesOf(x: Connection): Promise<RecordRange[]> {
  const [xtest, xkb, xinput] = await Promise.all([
    x.extension('xtest'),
    x.extension('xkb'),
    x.extension('xinput'),
  ]);
  const only = (value: number) => ({ first: value, last: value });
  const request = (major: number, minor: number) => ({
    extRequests: { major: only(major), minor: only(minor) },
  });
  return [
    {
      deviceEvents: { first: eventCodes.keyPress, last: eventCodes.motion },
      coreRequests: only(changeKeyboardMapping),
    },
    { deviceEvents: { first: xinput.firstEvent + 1, last: xinput.firstEvent + 2 } },
    request(xtest.majorOpcode, fakeInput),
    ...Object.values(xkbLoads).map((minor) => request(xkb.majorOpcode, minor)),
  ];
}

/** The server hands over what it has recorded only when it has something to write to some client. */
async function keepFlushing(x: Connection): Promise<Undo> {
  const mask = ['RawKeyPress', 'RawKeyRelease', 'RawButtonPress', 'RawButtonRelease', 'RawMotion'];
  const allMasters = 1;
  (await x.extension('xinput')).XISelectEvents(x.root, { deviceId: allMasters, mask });
  // Warps of the pointer have no raw event.
  const timer = setInterval(() => void x.sync().catch(() => clearInterval(timer)), flushEveryMs).unref();
  return () => clearInterval(timer);
}

/** Follows the RECORD extension, which sees input whoever has a grab. Resolves once it has begun. */
export async function followInput(
  x: Connection,
  env: Environment,
  listener: (happenings: Happening[]) => void,
): Promise<Undo> {
  const [ranges, xtest, stream] = await Promise.all([
    rangesOf(x),
    x.extension('xtest'),
    Connection.open(env),
  ]);
  const detach = x.onLost(() => void stream.close());
  const record = await stream.extension('record');
  const context = stream.client.AllocID();
  record.CreateContext(context, 0, [allClients], ranges);
  const stopFlushing = await keepFlushing(x);
  await stream.call<void>((done) => {
    const onData = (recorded: Recorded) => {
      // The library would keep every reply until the last.
      stream.client.replies[stream.client.seq_num]?.[3]?.pop();
      if (recorded.category === categories.started) done(null);
      else listener(parse(recorded, x, xtest.majorOpcode));
    };
    record.EnableContext(context, onData, (error) => done(error));
  });
  return () => {
    stopFlushing();
    detach();
    void stream.close();
  };
}
