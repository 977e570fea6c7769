import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Listening, Utterance } from './listening.ts';
import { sampleRate } from './audio.ts';
import { loadSpeechEngine } from './speech-engine.ts';

const repositories = new Map([
  ['turbo', 'onnx-community/whisper-large-v3-turbo'],
  ...['tiny', 'base', 'small', 'medium'].map((size) => [size, `Xenova/whisper-${size}`] as const),
]);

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
  const options = { ...choice, return_timestamps: true, chunk_length_s: 30, stride_length_s: 5 };
  const { chunks = [] } = await recognise(
    Float32Array.from(samples, (sample) => sample / 32_768),
    options,
  ).finally(() => recognise.dispose());
  return chunks.map(({ text, timestamp: [start, end] }) => ({
    text,
    start: start ?? 0,
    end: end ?? samples.length / sampleRate,
  }));
}
