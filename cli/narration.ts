import { UsageError } from '../artifacts-schema/errors.ts';
import { type Narration, transcriptOf } from '../artifacts-schema/narration.ts';
import { writeTranscript } from '../artifacts-schema/transcript.ts';
import {
  checkSpeechChoice,
  openNarration,
  openNarrator,
  readAudioFile,
  type SpeechChoice,
} from '../workers/client/narration.ts';
import { chooseEditor, runEditor } from './editor.ts';
import { progress, type Report } from './output.ts';

export type NarrationOptions = SpeechChoice & {
  audio?: string;
  offset?: number;
  transcribe?: boolean;
  edit?: boolean;
  transcript?: string;
  remove?: boolean;
  trace?: string;
};

function describe(name: string, stored: Narration): string {
  const segments = transcriptOf(stored);
  if (!segments)
    return stored.audio
      ? `There is sound, and no transcript. Run "reprise narration ${name} --transcribe".`
      : 'There is no narration.';
  const words = writeTranscript(segments) || 'Nothing was heard.';
  return stored.corrected ? words : `${words}\n\nCorrect it with: reprise narration ${name} --edit`;
}

const jsonOf = (stored: Narration) => ({
  audio: stored.audio,
  speechModel: stored.heard?.model,
  corrected: stored.corrected !== undefined,
  segments: transcriptOf(stored),
});

export async function narration(name: string, options: NarrationOptions): Promise<Report> {
  const { audio, offset, transcript } = options;
  if (offset !== undefined && !audio) throw new UsageError('--offset places a sound file. Give --audio too.');
  checkSpeechChoice(options);
  const editor = options.edit && chooseEditor();
  const opened = await openNarration(name, options.trace);
  if (options.remove) await opened.remove();
  if (audio) await opened.attach(await readAudioFile(audio), Math.round((offset ?? 0) * 1000));
  if (transcript) await opened.correctFrom(transcript);
  else if (audio ?? options.transcribe) await opened.transcribe(options, progress);
  if (editor) await opened.edit((file) => runEditor(editor, file));
  const stored = await opened.read();
  return { json: { name, trace: opened.trace, ...jsonOf(stored) }, text: describe(name, stored) };
}

/** Opens the microphone for `record`. */
export async function startNarrating(name: string, choice: SpeechChoice) {
  const narrator = await openNarrator(name, choice, progress);
  return {
    ...narrator,
    async keep(trace: string): Promise<Report> {
      const stored = await narrator.keep(trace);
      return { json: jsonOf(stored), text: describe(name, stored) };
    },
  };
}
