import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { longestSamples } from './audio.ts';

const frameSamples = 512;
// Ten seconds, so that a busy machine drops nothing.
const bufferedFrames = 320;

export type Microphone = {
  /** Drops what was heard so far, so that the sound starts when the trace does. */
  begin(): void;
  /** `fault` says why it stopped early. What it heard until then is still returned. */
  close(): Promise<{ samples: Int16Array; fault?: string }>;
};

async function startRecorder(wanted?: string) {
  const { PvRecorder } = await import('@picovoice/pvrecorder-node');
  const devices = PvRecorder.getAvailableDevices();
  const index = wanted ? devices.findIndex((name) => name.toLowerCase().includes(wanted.toLowerCase())) : -1;
  if (wanted && index < 0) throw new Error(`none is named "${wanted}"; there are: ${devices.join(', ')}`);
  const recorder = new PvRecorder(frameSamples, index, bufferedFrames);
  // With no sound system, the library records silence from a device of its own.
  if (recorder.getSelectedDevice().startsWith('NULL')) throw new Error('this machine has none');
  recorder.start();
  return recorder;
}

/** That of the machine where the person sits, whichever desktop is being recorded. */
export async function openMicrophone(name?: string): Promise<Microphone> {
  const recorder = await startRecorder(name).catch((error: unknown) => {
    throw new UsageError(
      `The microphone cannot be opened (${messageOf(error)}). Choose one with REPRISE_MICROPHONE, or attach a file later with "reprise narration".`,
    );
  });
  const frames: Int16Array[] = [];
  const closed = new AbortController();
  async function listen(): Promise<undefined> {
    while (!closed.signal.aborted) {
      if (frames.length * frameSamples >= longestSamples) throw new Error('two hours is the limit');
      frames.push(await recorder.read());
    }
  }
  const listening = listen().catch(messageOf);
  return {
    begin: () => void frames.splice(0),
    async close() {
      closed.abort();
      const fault = await listening;
      recorder.release();
      const samples = new Int16Array(frames.length * frameSamples);
      for (const [index, frame] of frames.entries()) samples.set(frame, index * frameSamples);
      return { samples, fault };
    },
  };
}
