const byteOrderMarks = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };

/** The encoding that a byte order mark declares. */
export function markedEncoding(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 3)).toString('hex');
  return Object.entries(byteOrderMarks).find(([, mark]) => start.startsWith(mark))?.[0];
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Numbers for which `keep` is true stay as the text that they were written as, so that no digit is lost. */
export const parseJson = (text: string, keep: (written: string) => boolean): unknown =>
  JSON.parse(text, (_, value: unknown, { source = '' }: { source?: string } = {}) =>
    typeof value === 'number' && keep(source) ? source : value,
  );
