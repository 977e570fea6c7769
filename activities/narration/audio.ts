import { readFile, stat } from 'node:fs/promises';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';

/** Sound is kept as Whisper hears it: one channel of 16-bit samples at this rate. */
export const sampleRate = 16_000;
export const longestSamples = 2 * 3600 * sampleRate;

const largestFileBytes = 500 * 2 ** 20;
const headerBytes = 44;
// About -50 dB. Whisper makes words up when it is given silence.
const faintest = 100;

export const peakOf = (samples: Int16Array): number =>
  samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

export const isSilent = (samples: Int16Array): boolean => peakOf(samples) < faintest;

export function toWav(samples: Int16Array): Buffer {
  const header = Buffer.alloc(headerBytes);
  header.write('RIFF....WAVEfmt ');
  header.writeUInt32LE(headerBytes - 8 + samples.byteLength, 4);
  const [formatBytes, monoPcm, twoBytesOf16Bits] = [16, 0x0001_0001, 0x0010_0002];
  const format = [formatBytes, monoPcm, sampleRate, sampleRate * 2, twoBytesOf16Bits];
  for (const [index, field] of format.entries()) header.writeUInt32LE(field, 16 + 4 * index);
  header.write('data', 36);
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)]);
}

/** Only for what `toWav` wrote. */
export const fromWav = (wav: Uint8Array): Int16Array =>
  new Int16Array(Uint8Array.from(wav.subarray(headerBytes)).buffer);

/** Each sample is the mean of those that it replaces, which filters well enough for speech. */
function mixDown(channels: Float32Array[], rate: number): Int16Array {
  const step = rate / sampleRate;
  return Int16Array.from({ length: Math.floor((channels[0]?.length ?? 0) / step) }, (_, index) => {
    const first = Math.floor(index * step);
    const end = Math.max(first + 1, Math.floor((index + 1) * step));
    let sum = 0;
    for (const channel of channels) for (let at = first; at < end; at++) sum += channel[at] ?? 0;
    return Math.max(-1, Math.min(1, sum / (end - first) / channels.length)) * 32_767;
  });
}

export async function readAudioFile(path: string): Promise<Int16Array> {
  const { default: decode } = await import('audio-decode');
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > largestFileBytes) throw new Error('it is not a file of up to 500 MB');
    const { channelData, sampleRate: rate } = await decode(await readFile(path));
    const seconds = (channelData[0]?.length ?? 0) / rate;
    if (!(seconds > 0 && seconds * sampleRate <= longestSamples))
      throw new Error('it is empty, or over two hours long');
    return mixDown(channelData, rate);
  } catch (error) {
    throw new UsageError(
      `${path} cannot be read as sound (${messageOf(error)}). Give a WAV, MP3, M4A, FLAC or Ogg file.`,
    );
  }
}
