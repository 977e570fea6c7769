import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { findTrace } from '../../activities/library/indexes.ts';
import { fromWav, readAudioFile, toWav } from '../../activities/narration/audio.ts';
import { keepNarration, readNarration } from '../../activities/narration/library.ts';
import { openMicrophone } from '../../activities/narration/microphone.ts';
import { type SpeechChoice, speechModelOf, transcribe } from '../../activities/narration/transcribe.ts';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { type Narration, transcriptOf } from '../../artifacts-schema/narration.ts';
import { readTranscript, transcriptHeading, writeTranscript } from '../../artifacts-schema/transcript.ts';
import { thisCaller } from '../environment.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These run in the command's own process, which is where the person and the microphone are.

export type { SpeechChoice };
export { readAudioFile };

export function checkSpeechChoice(choice: SpeechChoice): string {
  readSettings();
  return speechModelOf(choice, thisCaller());
}

/** The narration of one recording, by default the latest. Each change is stored as it is made. */
export async function openNarration(name: string, tracePrefix?: string) {
  const settings = readSettings();
  const store = await openStore(settings);
  const recording = { name, trace: await findTrace(store, name, tracePrefix) };
  const blank: Narration = { format: 'reprise.narration', version: 1 };
  const read = async () => (await readNarration(store, recording))?.narration ?? blank;
  const change = async (fields: Partial<Narration>) =>
    keepNarration(store, recording, { ...(await read()), ...fields });

  const correct = async (text: string) => change({ corrected: readTranscript(text) });

  async function correctFrom(file: string): Promise<void> {
    const text = await readFile(file, 'utf8').catch((error: unknown) => {
      throw new UsageError(`${file} cannot be read (${messageOf(error)}). Give a text file.`);
    });
    await correct(text);
  }

  return {
    trace: recording.trace,
    read,
    correct,
    correctFrom,
    remove: () => keepNarration(store, recording),
    attach: async (samples: Int16Array, offsetMs: number) =>
      keepNarration(store, recording, {
        ...blank,
        audio: { wav: await store.put(toWav(samples)), offsetMs },
      }),

    async transcribe(choice: SpeechChoice, tell: (news: string) => void): Promise<void> {
      const { audio } = await read();
      if (!audio)
        throw new UsageError(
          `This recording has no sound. Attach some with "reprise narration ${name} --audio FILE".`,
        );
      const sound = { samples: fromWav(await store.get(audio.wav)), offsetMs: audio.offsetMs };
      const listening = { caller: thisCaller(), language: choice.language, tell };
      await change({
        heard: await transcribe(checkSpeechChoice(choice), sound, listening),
        corrected: undefined,
      });
    },

    async edit(runEditor: (file: string) => Promise<void>): Promise<void> {
      const file = join(settings.home.edits, `narration-${recording.trace.slice(0, 12)}-${process.pid}.txt`);
      await writePrivateFile(
        file,
        `${transcriptHeading}${writeTranscript(transcriptOf(await read()) ?? [])}\n`,
      );
      await runEditor(file);
      await correctFrom(file).catch((error: unknown) => {
        throw new UsageError(`${messageOf(error)} Your text is kept in ${file}, for --transcript.`);
      });
      await rm(file);
    },
  };
}

/** Opens the microphone for a recording. */
export async function openNarrator(name: string, choice: SpeechChoice, tell: (news: string) => void) {
  checkSpeechChoice(choice);
  const microphone = await openMicrophone(process.env.REPRISE_MICROPHONE);
  let offsetMs = 0;
  let closing: ReturnType<typeof microphone.close> | undefined;
  const close = () => (closing ??= microphone.close());
  return {
    begin(traceMs: number): void {
      offsetMs = traceMs;
      microphone.begin();
    },
    close,
    /** The sound is stored first, so that a failure to transcribe it loses nothing. */
    async keep(trace: string): Promise<Narration> {
      const { samples, fault } = await close();
      if (fault) tell(`The microphone stopped early (${fault}).`);
      const opened = await openNarration(name, trace);
      await opened.attach(samples, offsetMs);
      tell('Transcribing the narration.');
      await opened.transcribe(choice, tell).catch((error: unknown) => tell(messageOf(error)));
      return opened.read();
    },
  };
}

/** The words in some sound, which is never stored. */
export async function dictate(
  samples: Int16Array,
  language: string,
  tell: (news: string) => void,
): Promise<string> {
  const model = checkSpeechChoice({ language });
  const { segments } = await transcribe(
    model,
    { samples, offsetMs: 0 },
    { caller: thisCaller(), language, tell },
  );
  return segments.map(({ text }) => text).join(' ');
}
