import { z } from 'zod';
import { checkDeclarations } from '../../artifacts-schema/declarations.ts';
import { transcriptOf } from '../../artifacts-schema/narration.ts';
import { teachOperations } from '../../artifacts-schema/operations/teach.ts';
import { writeTranscript } from '../../artifacts-schema/transcript.ts';
import { dictate, openNarration, openNarrator } from '../../workers/client/narration.ts';
import { callStack } from '../../workers/client/session.ts';
import { type Asker, endpoint, service } from './endpoint.ts';

const named = z.strictObject({ name: z.string() });
const language = z.enum(['en', 'zh']);

// Names are checked by `checkDeclarations`, which can say what is wrong with one.
const Recording = teachOperations.recordTrace.request.extend({
  parameters: z.record(z.string(), z.string()),
  secrets: z.record(z.string(), z.string()),
  reads: z.array(z.string()),
  /** The language of the narration, if there is to be one. */
  narrate: language.optional(),
});

// About five minutes, in base64.
const longestDictation = 13_000_000;

async function record({ narrate, ...request }: z.infer<typeof Recording>, { signal, tell }: Asker) {
  checkDeclarations({ ...request, secrets: request.secretNames });
  const narrator =
    narrate && (await openNarrator(request.name, { language: narrate }, (note) => tell({ note })));
  function onEvent(event: { timeMs: number } | { refusal: string }): void {
    if ('refusal' in event) return tell({ note: event.refusal });
    narrator?.begin(event.timeMs);
    tell({ recording: true });
  }
  const recorded = await callStack('recordTrace', request, { signal, onEvent }).finally(() =>
    narrator?.close(),
  );
  if ('trace' in recorded && recorded.trace) await narrator?.keep(recorded.trace);
  return recorded;
}

export const teachApi = {
  record: endpoint(Recording, record),
  narration: endpoint(named, async ({ name }) => {
    const stored = await (await openNarration(name)).read();
    return { hasSound: stored.audio !== undefined, text: writeTranscript(transcriptOf(stored) ?? []) };
  }),
  correctNarration: endpoint(named.extend({ text: z.string() }), async ({ name, text }) =>
    (await openNarration(name)).correct(text),
  ),
  transcribe: endpoint(named.extend({ language }), async ({ name, language }, { tell }) =>
    (await openNarration(name)).transcribe({ language }, (note) => tell({ note })),
  ),
  compile: service('compile'),
  /** `samples` are 16 bits each, at 16 kHz. They stay in memory, and go when the call ends. */
  dictate: endpoint(
    z.strictObject({ samples: z.string().max(longestDictation), language }),
    (request, { tell }) => {
      const { buffer } = new Uint8Array(Buffer.from(request.samples, 'base64'));
      return dictate(new Int16Array(buffer, 0, buffer.byteLength >> 1), request.language, (note) =>
        tell({ note }),
      );
    },
  ),
};
