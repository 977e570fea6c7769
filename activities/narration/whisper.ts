import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Listening, Utterance } from './listening.ts';
import { peakOf, sampleRate } from './audio.ts';
import { type Heard, loadSpeechEngine } from './speech-engine.ts';

const repositories = new Map([
  ['turbo', 'onnx-community/whisper-large-v3-turbo'],
  ...['tiny', 'base', 'small', 'medium'].map((size) => [size, `Xenova/whisper-${size}`] as const),
]);

const windowSeconds = 30;
const leadSeconds = 0.3;

function utterancesIn({ chunks = [] }: Heard, from: number, to: number): Utterance[] {
  return chunks.map(({ text, timestamp: [start, end] }) => ({
    text,
    start: Math.min(to, Math.max(0, from + (start ?? 0))),
    end: Math.min(to, from + (end ?? Infinity)),
  }));
}

/** Whisper drops words that have no silence before them, so a window may start before the sound does. */
function windowOf(samples: Int16Array, from: number, to: number): Int16Array {
  const [first, end] = [Math.floor(from * sampleRate), Math.floor(to * sampleRate)];
  const window = new Int16Array(end - first);
  window.set(samples.subarray(Math.max(0, first), end), Math.max(0, -first));
  return window;
}

/** Whisper hears half a minute at a time, and may stop early, so each window starts at the first sound still unheard. */
async function inWindows(
  samples: Int16Array,
  recognise: (window: Int16Array) => Promise<Heard>,
): Promise<Utterance[]> {
  const [seconds, loud] = [samples.length / sampleRate, peakOf(samples) / 8];
  const heard: Utterance[] = [];
  for (let done = 0; ;) {
    const quiet =
      samples.subarray(done * sampleRate).findIndex((sample) => Math.abs(sample) > loud) / sampleRate;
    if (quiet < 0) return heard;
    const from = done + Math.max(done === 0 ? -leadSeconds : 0, quiet - leadSeconds);
    const to = Math.min(seconds, from + windowSeconds);
    const utterances = utterancesIn(await recognise(windowOf(samples, from, to)), from, to);
    // The window's edge may have cut the last one.
    if (to < seconds && utterances.length > 1) utterances.pop();
    heard.push(...utterances);
    done = Math.max(from + 1, utterances.at(-1)?.end ?? to);
  }
}

/** `name` is a size, a repository on Hugging Face or a folder. The last two hold Whisper in ONNX form. */
export async function hearLocally(
  name: string,
  samples: Int16Array,
  { caller, language, tell }: Listening,
): Promise<Utterance[]> {
  const { REPRISE_CACHE, XDG_CACHE_HOME } = caller.environment;
  const cache = resolve(REPRISE_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'reprise'));
  const [model, models] = [repositories.get(name) ?? name, join(cache, 'models')];
  if (!model.includes('/'))
    throw new UsageError(
      `"${name}" is no size of Whisper. Use one of: ${[...repositories.keys()].join(', ')}.`,
    );
  const { pipeline } = await loadSpeechEngine(cache, tell);
  if (!existsSync(resolve(models, model))) tell(`Downloading ${model} from Hugging Face. This happens once.`);
  const recognise = await pipeline('automatic-speech-recognition', model, {
    dtype: 'q8',
    cache_dir: models,
  }).catch((error: unknown) => {
    throw new UsageError(
      `${model} could not be loaded (${messageOf(error)}). Check the network, or choose another --speech-model.`,
    );
  });
  // The engine cannot tell the language by ear.
  const spoken = language ?? new Intl.Locale(Intl.DateTimeFormat().resolvedOptions().locale).language;
  const choice = recognise.model.generation_config?.is_multilingual && {
    language: spoken,
    task: 'transcribe',
  };
  const options = { ...choice, return_timestamps: true };
  try {
    return await inWindows(samples, (window) =>
      recognise(
        Float32Array.from(window, (sample) => sample / 32_768),
        options,
      ),
    );
  } finally {
    await recognise.dispose();
  }
}
