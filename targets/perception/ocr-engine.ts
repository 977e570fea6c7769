import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Worker as Thread } from 'node:worker_threads';
import type { Worker } from 'tesseract.js';

type Engine = { worker: Worker; thread: Thread };

/** Long enough to last from one row of a batch to the next. */
const idleMs = 60_000;

let engine: Promise<Engine> | undefined;
let busy = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Reads one line of dark text on white from an image file's bytes. An idle engine keeps no process alive. */
export async function recognise(image: Buffer): Promise<{ text: string; confidence: number }> {
  clearTimeout(idleTimer);
  const { worker, thread } = await (engine ??= start());
  busy++;
  thread.ref();
  try {
    const { data } = await worker.recognize(image);
    return { text: data.text.trim(), confidence: data.confidence };
  } finally {
    if (--busy === 0) {
      thread.unref();
      clearTimeout(idleTimer);
      idleTimer = setTimeout(() => void releaseOcr(), idleMs).unref();
    }
  }
}

/** Frees the engine's memory. The next reading starts it again. */
export async function releaseOcr(): Promise<void> {
  const released = engine;
  engine = undefined;
  clearTimeout(idleTimer);
  await (await released)?.thread.terminate();
}

async function start(): Promise<Engine> {
  const { default: tesseract } = await import('tesseract.js');
  const data = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  const worker = await new Promise<Worker>((resolve, reject) => {
    // A model that fails to load is reported only to the handler.
    const options = { langPath: join(data, '4.0.0_best_int'), cacheMethod: 'none', errorHandler: reject };
    // A dictionary would turn a near name into a common one.
    const config = { load_system_dawg: '0', load_freq_dawg: '0', load_number_dawg: '0', load_punc_dawg: '0' };
    tesseract.createWorker('eng', tesseract.OEM.LSTM_ONLY, options, config).then(resolve, reject);
  });
  await worker.setParameters({
    tessedit_pageseg_mode: tesseract.PSM.SINGLE_LINE,
    tessedit_do_invert: '0',
    user_defined_dpi: '300',
    // Its remarks would otherwise go to the console, and the agent's output carries frames.
    debug_file: '/dev/null',
  });
  return { worker, thread: (worker as Worker & { worker: Thread }).worker };
}
