import type { Readable, Writable } from 'node:stream';
import { Packr } from 'msgpackr';

// A frame is a four-byte length and then MessagePack, which carries pictures as binary.
const headerBytes = 4;
const maxFrameBytes = 512 * 2 ** 20;
const codec = new Packr({ useRecords: false });

export function writeFrame(output: Writable, message: unknown): void {
  if (!output.writable) return;
  const body = codec.pack(message);
  const header = Buffer.allocUnsafe(headerBytes);
  header.writeUInt32BE(body.length);
  output.write(Buffer.concat([header, body]));
}

/** Resolves when either stream fails, the input ends, or it carries something that is not a frame. */
export function readFrames<Message>(
  { input, output }: { input: Readable; output: Writable },
  onMessage: (message: Message) => void,
): Promise<void> {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let needed = headerBytes;

  function consume(chunk: Buffer): void {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < needed) return;
    let rest = Buffer.concat(chunks);
    for (;;) {
      needed = headerBytes + (rest.length < headerBytes ? 0 : rest.readUInt32BE());
      if (needed > maxFrameBytes) throw new Error('The stream does not carry frames.');
      if (rest.length < needed) break;
      onMessage(codec.unpack(rest.subarray(headerBytes, needed)) as Message);
      rest = rest.subarray(needed);
    }
    chunks = [rest];
    buffered = rest.length;
  }

  return new Promise((resolve) => {
    const end = () => resolve();
    output.on('error', end);
    input.on('error', end).on('end', end).on('close', end);
    input.on('data', (chunk: Buffer) => {
      try {
        consume(chunk);
      } catch (error) {
        input.destroy(error as Error);
        // An SSH channel reports that it has closed only when the far process ends.
        end();
      }
    });
    input.resume();
    if (input.destroyed) end();
  });
}
