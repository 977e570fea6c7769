import x11 from 'x11';
import type { Undo } from '../desktop.ts';
import { eventCodes, type Connection, type XEvent } from './connection.ts';
import { readProperty } from './properties.ts';

const answerDeadlineMs = 3000;
const transfer = '_REPRISE_TRANSFER';
const newValue = 0;

/** The server gives up a selection when its owner's connection ends. */
export async function claim(x: Connection): Promise<Undo | undefined> {
  const selection = await x.atom('_REPRISE_DESKTOP_LOCK');
  const window = x.hiddenWindow();
  // Nobody else gets a turn between the look and the taking.
  x.client.GrabServer();
  const isFree = (await x.ask('GetSelectionOwner', selection)) === 0;
  if (isFree) x.client.SetSelectionOwner(window, selection, 0);
  x.client.UngrabServer();
  await x.sync();
  const release = () => x.client.DestroyWindow(window);
  if (isFree) return release;
  release();
  return undefined;
}

/** A long text comes in parts. Deleting one asks for the next, and an empty one is the last. */
async function readParts(x: Connection, window: number, property: number): Promise<Buffer | undefined> {
  const isPart = ({ code, bytes }: XEvent) =>
    code === eventCodes.property && bytes.readUInt32LE(4) === window && bytes.readUInt8(16) === newValue;
  const parts: Buffer[] = [];
  while (parts.at(-1)?.length !== 0) {
    x.client.DeleteProperty(window, property);
    if (!(await x.nextEvent(isPart, AbortSignal.timeout(answerDeadlineMs)))) return undefined;
    parts.push((await readProperty(x, window, transfer))?.data ?? Buffer.alloc(0));
  }
  return Buffer.concat(parts);
}

async function convertClipboard(x: Connection, window: number, format: string): Promise<Buffer | undefined> {
  const [clipboard, target, property, inParts] = await Promise.all([
    x.atom('CLIPBOARD'),
    x.atom(format),
    x.atom(transfer),
    x.atom('INCR'),
  ]);
  const isAnswer = ({ code, bytes }: XEvent) =>
    code === eventCodes.selectionNotify && bytes.readUInt32LE(8) === window;
  x.client.ConvertSelection(window, clipboard, target, property, 0);
  await x.nextEvent(isAnswer, AbortSignal.timeout(answerDeadlineMs));
  const answer = await readProperty(x, window, transfer);
  if (answer?.type === inParts) return readParts(x, window, property);
  // Some owners answer with what they have, such as a picture, whatever was asked for.
  return answer?.type === target ? answer.data : undefined;
}

export async function readClipboard(x: Connection): Promise<string | undefined> {
  const window = x.hiddenWindow(x11.eventMask.PropertyChange);
  const text =
    (await convertClipboard(x, window, 'UTF8_STRING'))?.toString('utf8') ??
    (await convertClipboard(x, window, 'STRING'))?.toString('latin1');
  x.client.DestroyWindow(window);
  return text;
}
