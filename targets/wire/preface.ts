import type { Readable } from 'node:stream';

const maxSkippedBytes = 2 ** 16;

/** Marks the one line that each end of an SSH stream sends before its frames. */
export const prefaceMark = 'reprise-preface ';

export const preface = (fields: object): string => `\n${prefaceMark}${JSON.stringify(fields)}\n`;

/**
 * Reads up to the preface, past whatever a login script has printed, and leaves the rest in the stream, paused.
 * Gives nothing if the stream ends without one.
 */
export function readPreface(input: Readable): Promise<unknown> {
  return new Promise((resolve) => {
    let seen = Buffer.alloc(0);
    const giveUp = () => finish(undefined);
    function finish(fields: unknown): void {
      input.pause().off('data', consume).off('end', giveUp).off('close', giveUp);
      resolve(fields);
    }
    function consume(chunk: Buffer): void {
      seen = Buffer.concat([seen, chunk]);
      const start = seen.indexOf(`\n${prefaceMark}`);
      const end = start < 0 ? -1 : seen.indexOf('\n', start + 1);
      if (end < 0) return seen.length > maxSkippedBytes ? giveUp() : undefined;
      finish(parsed(seen.toString('utf8', start + 1 + prefaceMark.length, end)));
      if (end + 1 < seen.length) input.unshift(seen.subarray(end + 1));
    }
    input.on('data', consume).on('end', giveUp).on('close', giveUp).on('error', giveUp).resume();
  });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
