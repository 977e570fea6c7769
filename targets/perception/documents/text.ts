const byteOrderMarks = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };

/** The encoding that a byte order mark declares. */
export function markedEncoding(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 3)).toString('hex');
  return Object.entries(byteOrderMarks).find(([, mark]) => start.startsWith(mark))?.[0];
}

export function decode(bytes: Uint8Array, encoding: string, options?: { fatal: boolean }): string {
  const decoder = new TextDecoder(encoding, options);
  // In one call, Node 22 reads Windows-1252 as Latin-1 and loses the euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Numbers for which `keep` is true stay as the text that they were written as, so that no digit is lost. */
export const parseJson = (text: string, keep: (written: string) => boolean): unknown =>
  JSON.parse(text, (_, value: unknown, { source = '' }: { source?: string } = {}) =>
    typeof value === 'number' && keep(source) ? source : value,
  );
