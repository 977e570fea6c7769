import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Narration } from '../../artifacts-schema/narration.ts';
import { isSilent, peakOf, sampleRate } from './audio.ts';
import type { Listening, Utterance } from './listening.ts';

export type SpeechChoice = { speechModel?: string; language?: string };

/** Checked before a recording starts, as well as when it is transcribed. */
export function speechModelOf(
  { speechModel, language }: SpeechChoice,
  { environment }: Listening['caller'],
): string {
  const name = speechModel ?? (environment.REPRISE_SPEECH_MODEL || 'whisper/turbo');
  if (!/^(whisper|openai)\/./.test(name))
    throw new UsageError(
      `"${name}" does not name a speech model. Write whisper/turbo, whisper/tiny or openai/NAME.`,
    );
  if (language !== undefined && !/^[a-z]{2,3}$/.test(language))
    throw new UsageError(`"${language}" is not the code of a language. Write one such as en or zh.`);
  return name;
}

async function hear(model: string, samples: Int16Array, listening: Listening): Promise<Utterance[]> {
  if (isSilent(samples)) return [];
  if (model.startsWith('openai/'))
    return (await import('./speech-endpoint.ts')).hearRemotely(model, samples, listening);
  return (await import('./whisper.ts')).hearLocally(model.slice('whisper/'.length), samples, listening);
}

const soundIn = (samples: Int16Array, { start, end }: Utterance) =>
  samples.subarray(Math.floor(start * sampleRate), Math.ceil(Math.max(end, start + 1) * sampleRate));

/** Whisper starts a sentence where the last one ended, however long the pause was, and so at the wrong step. */
function onsetOf(samples: Int16Array, utterance: Utterance): number {
  const sound = soundIn(samples, utterance);
  const peak = peakOf(sound);
  return utterance.start + sound.findIndex((sample) => Math.abs(sample) >= peak / 5) / sampleRate;
}

export async function transcribe(
  model: string,
  { samples, offsetMs }: { samples: Int16Array; offsetMs: number },
  listening: Listening,
): Promise<NonNullable<Narration['heard']>> {
  const inTrace = (seconds: number) => Math.max(0, Math.round(seconds * 1000) + offsetMs);
  const segments = (await hear(model, samples, listening))
    .filter((utterance) => utterance.text.trim() && !isSilent(soundIn(samples, utterance)))
    .map((utterance) => {
      const start = onsetOf(samples, utterance);
      const during = { startMs: inTrace(start), endMs: inTrace(Math.max(start, utterance.end)) };
      return { text: utterance.text.trim().replace(/\s+/g, ' '), during };
    });
  return { model, segments };
}
