import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { fromWav, toWav } from '../../activities/narration/audio.ts';
import { transcribe } from '../../activities/narration/transcribe.ts';
import { readTranscript, writeTranscript } from '../../artifacts-schema/transcript.ts';

const during = fc
  .tuple(fc.nat(7_200_000), fc.nat(60_000))
  .map(([startMs, length]) => ({ startMs, endMs: startMs + length }));
const segment = fc.record(
  { text: fc.stringMatching(/^[a-z保存][a-z #[\]:0-9]*\.$/u), during },
  { requiredKeys: ['text'] },
);

test('a transcript is read as it was written', () =>
  fc.assert(
    fc.property(fc.array(segment), (segments) =>
      expect(readTranscript(writeTranscript(segments))).toEqual(segments),
    ),
    { seed: 6 },
  ));

test('a transcript may come from another editor, and its faults are named by line', () => {
  expect(readTranscript('\uFEFF# Heading\r\n[0:03 - 1:04.5] Save.\r\n[0:05-0:06]\r\n')).toEqual([
    { text: 'Save.', during: { startMs: 3000, endMs: 64_500 } },
  ]);
  expect(() => readTranscript('Fine.\n[0:09-0:03] Backwards.')).toThrow('Line 2');
  expect(() => readTranscript('[3 s] Save.')).toThrow('Line 1');
});

test('sound is stored without loss', () => {
  const samples = Int16Array.of(0, 32_767, -32_768, 5);
  expect([...fromWav(toWav(samples.subarray(1)))]).toEqual([32_767, -32_768, 5]);
});

test('silence has no words, and needs no model', async () => {
  const listening = { caller: { environment: {} }, tell() {} };
  const { segments } = await transcribe(
    'whisper/no-such-size',
    { samples: new Int16Array(48_000), offsetMs: 0 },
    listening,
  );
  expect(segments).toEqual([]);
});
