import { isUtf8 } from 'node:buffer';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { decode, markedEncoding, withLineFeeds } from '../../../targets/perception/documents/text.ts';

const nameIt = 'Name its encoding, such as --encoding windows-1252 or utf-16le, or save it as "CSV UTF-8".';

function assertKnown(encoding: string): void {
  try {
    decode(new Uint8Array(), encoding);
  } catch {
    throw new UsageError(`"${encoding}" is not a known encoding. Try windows-1252, shift_jis or utf-16le.`);
  }
}

function firstBadLine(bytes: Buffer): number {
  const lines = withLineFeeds(bytes.toString('latin1')).split('\n');
  return lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1'))) + 1;
}

/** A byte order mark decides the encoding. It is never guessed, since a wrong guess would be typed in. */
export function textOfFile(path: string, bytes: Buffer, given?: string, remedy = nameIt): string {
  const encoding = markedEncoding(bytes) ?? given ?? 'utf-8';
  assertKnown(encoding);
  let text: string;
  try {
    text = decode(bytes, encoding, { fatal: true });
  } catch {
    const place = encoding === 'utf-8' ? `Line ${firstBadLine(bytes)} of ${path}` : path;
    throw new UsageError(`${place} is not ${encoding.toUpperCase()} text. ${remedy}`);
  }
  if (text.includes('\0')) {
    const line = text.slice(0, text.indexOf('\0')).split('\n').length;
    throw new UsageError(
      `Line ${line} of ${path} holds a NUL character. Remove it, or if the file is UTF-16, give --encoding utf-16le.`,
    );
  }
  // Old programs end a file with Ctrl+Z.
  return withLineFeeds(text.endsWith('\u001A') ? text.slice(0, -1) : text);
}
