import { z } from 'zod';
import { ModelFailure } from '../models/failure.ts';
import { Line } from '../models/line.ts';
import { requireAccess } from '../models/models.ts';
import { openAiClient } from '../models/providers/openai-client.ts';
import { setUpNamedModel } from '../models/setup.ts';
import { sampleRate, toWav } from './audio.ts';
import type { Listening, Utterance } from './listening.ts';

// Ten minutes are 19 MB, and OpenAI takes 25.
const pieceSamples = 600 * sampleRate;

const Transcription = z.object({
  text: z.string(),
  segments: z.array(z.object({ text: z.string(), start: z.number(), end: z.number() })).nullish(),
});

/** Sends the sound to an OpenAI-compatible transcription endpoint. */
export async function hearRemotely(
  name: string,
  samples: Int16Array,
  { caller, language }: Listening,
): Promise<Utterance[]> {
  const named = setUpNamedModel(name, undefined, caller);
  const access = await requireAccess({ provider: named.provider, endpoint: named.endpoint }, caller);
  // Nothing is streamed, so silence says nothing of the server's health.
  const setup = { ...named, keyed: access.key !== undefined, inactivityMs: named.limitMs };
  // OpenAI's later models give no times, and refuse to be asked for them.
  const response_format = setup.model.startsWith('gpt-') ? 'json' : 'verbose_json';
  const heard: Utterance[] = [];
  for (let first = 0; first < samples.length; first += pieceSamples) {
    const piece = samples.subarray(first, first + pieceSamples);
    const file = new File([new Uint8Array(toWav(piece))], 'narration.wav', { type: 'audio/wav' });
    const line = new Line(setup, access.key);
    const { transcriptions } = openAiClient({ setup, access, line }).audio;
    const reply = await line
      .carry(() => transcriptions.create({ file, model: setup.model, language, response_format }))
      .catch((failure: ModelFailure) => Promise.reject(failure.of(name)));
    const { data } = Transcription.safeParse(reply);
    if (!data) throw new ModelFailure('malformed', 'its reply is not a transcription.').of(name);
    const segments = data.segments ?? [{ text: data.text, start: 0, end: piece.length / sampleRate }];
    const offset = first / sampleRate;
    heard.push(
      ...segments.map(({ text, start, end }) => ({ text, start: start + offset, end: end + offset })),
    );
  }
  return heard;
}
