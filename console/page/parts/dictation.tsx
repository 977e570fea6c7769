import { Mic, Square } from 'lucide-preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { ask, toBase64, useTask } from '../api.ts';
import { t } from '../language.ts';
import { preferences } from '../preferences.ts';
import { Spinner } from './states.tsx';

const sampleRate = 16_000;
const longestMs = 240_000;

type Listening = { stop: () => void; seconds: number };

/** Calls `onSound` at the start, and for each second of sound that has arrived. */
async function listen(onSound: (listening: Listening) => void): Promise<Blob> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error(t('The microphone is missing or blocked. Allow it for this page.'));
  });
  const recorder = new MediaRecorder(stream);
  const timer = setTimeout(() => recorder.stop(), longestMs);
  const parts: Blob[] = [];
  const tell = () =>
    recorder.state === 'recording' && onSound({ stop: () => recorder.stop(), seconds: parts.length });
  recorder.addEventListener('dataavailable', ({ data }) => {
    if (data.size > 0) parts.push(data);
    tell();
  });
  const recorded = new Promise<Blob>((resolve) =>
    recorder.addEventListener('stop', () => resolve(new Blob(parts))),
  );
  recorder.start(1000);
  tell();
  return recorded.finally(() => {
    clearTimeout(timer);
    for (const track of stream.getTracks()) track.stop();
  });
}

async function samplesOf(sound: Blob): Promise<string> {
  const decoded = await new OfflineAudioContext(1, 1, sampleRate)
    .decodeAudioData(await sound.arrayBuffer())
    .catch(() => Promise.reject(new Error(t('Nothing was heard.'))));
  const samples = Int16Array.from(
    decoded.getChannelData(0),
    (sample) => Math.max(-1, Math.min(1, sample)) * 32_767,
  );
  return toBase64(new Blob([samples]));
}

/** A microphone button, and what it has to say. The sound is only ever in memory. */
export function useDictation(label: string, onWords: (words: string) => void) {
  const task = useTask();
  const [listening, setListening] = useState<Listening>();
  const latest = useRef({ onWords, listening });
  latest.current = { onWords, listening };
  useEffect(
    () => () => {
      task.cancel();
      latest.current.listening?.stop();
    },
    [],
  );
  const dictate = () =>
    task.start(async (options) => {
      const sound = await listen((now) => (options.signal?.aborted ? now.stop() : setListening(now)));
      setListening(undefined);
      const words = await ask(
        'dictate',
        { samples: await samplesOf(sound), language: preferences.language },
        options,
      );
      if (words === '') throw new Error(t('Nothing was heard.'));
      latest.current.onWords(words);
    });
  const button = (
    <button
      type="button"
      class="quiet microphone"
      aria-label={t('Dictate: {label}', { label })}
      aria-pressed={listening !== undefined}
      onClick={listening?.stop ?? dictate}
    >
      {listening ? <Square /> : task.busy ? <Spinner /> : <Mic />}
    </button>
  );
  return {
    button,
    news: listening
      ? t('Listening, {seconds} s. Press again when you have finished.', { seconds: listening.seconds })
      : (task.error ?? task.note),
  };
}
