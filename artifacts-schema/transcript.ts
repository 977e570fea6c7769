import { UsageError } from './errors.ts';
import type { Segment } from './narration.ts';

const longestTranscript = 100_000;

const time = String.raw`(\d{1,4}):([0-5]\d(?:\.\d{1,3})?)`;
const timedLine = new RegExp(String.raw`^\[${time} *- *${time}\](.*)$`);

export const transcriptHeading = `# Correct the words, and keep each [start-end] with what was said then.
# A line with no times is about the whole task. Lines like these are left out.
`;

const clock = (ms: number) =>
  `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, '0')}`;

export const writeTranscript = (segments: Segment[]): string =>
  segments
    .map(({ text, during }) => (during ? `[${clock(during.startMs)}-${clock(during.endMs)}] ${text}` : text))
    .join('\n');

function segmentOf(line: string, index: number): Segment[] {
  if (line === '' || line.startsWith('#')) return [];
  if (!/^\[\d/.test(line)) return [{ text: line }];
  const match = timedLine.exec(line) ?? [];
  const at = (group: number) => Math.round((Number(match[group]) * 60 + Number(match[group + 1])) * 1000);
  const [startMs, endMs, text] = [at(1), at(3), match[5]?.trim()];
  if (startMs <= endMs) return text ? [{ text, during: { startMs, endMs } }] : [];
  throw new UsageError(
    `Line ${index + 1} of the transcript has times that cannot be read. Write them as [0:03.5-0:07].`,
  );
}

export function readTranscript(text: string): Segment[] {
  if (text.length > longestTranscript || text.includes('\0'))
    throw new UsageError(
      `A transcript is UTF-8 text of up to ${longestTranscript} characters. Give such a file.`,
    );
  return text.split(/\r\n?|\n/).flatMap((line, index) => segmentOf(line.trim(), index));
}
