import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { recordOperations } from '../../artifacts-schema/operations/record.ts';
import type { Desktop } from '../desktop.ts';
import { startWatching } from '../verify/watch.ts';
import { catchUp, settle, type Stillness } from './catch-up.ts';
import { HoldBack } from './hold-back.ts';
import { Publisher } from './publisher.ts';
import { Recording } from './recording.ts';

/** The last action's effect may still be on its way when the keep key is pressed. */
const atTheEnd: Stillness = { quietMs: 300, longestMs: 3000 };
const betweenActions: Stillness = { quietMs: 100, longestMs: 600 };
const firstTreesMs = 3000;

async function applicationNamed(desktop: Desktop, wanted: string): Promise<string> {
  const windows = (await desktop.windows()).filter(({ kind }) => kind === 'main' || kind === 'dialog');
  const text = wanted.toLowerCase();
  const exact = windows.filter(({ id, application }) => id === wanted || application === text);
  const fitting =
    exact.length > 0
      ? exact
      : windows.filter(({ title, application }) => `${title}\n${application}`.toLowerCase().includes(text));
  const [application, ...others] = new Set(fitting.map((window) => window.application));
  if (application !== undefined && others.length === 0) return application;
  const cause =
    application === undefined ? 'no open window' : `windows of ${[application, ...others].join(' and ')}`;
  throw new UsageError(
    `--window "${wanted}" matches ${cause}. Run "reprise windows" and give an application's name.`,
  );
}

export function createRecordHandlers({ desktop }: { desktop: Desktop }): Handlers<typeof recordOperations> {
  let current: Recording | undefined;
  let onVerdict: ((passed: boolean) => void) | undefined;
  return {
    async judgeRecording({ passed }) {
      onVerdict?.(passed);
      return {};
    },
    async catchUpRecording(_, { signal }) {
      if (current) await catchUp(desktop, current, betweenActions);
      else await settle(desktop, signal);
      return {};
    },
    async record(
      { window, secrets, parameters, watch, reads, readKey, keepKey, discardKey, judged },
      { signal, emit },
    ) {
      const only = window === undefined ? undefined : await applicationNamed(desktop, window);
      const watching = await startWatching(watch);
      const publisher = new Publisher(Object.values(secrets), (events, blobs) =>
        emit({ kind: 'events', events, blobs }),
      );
      const recording = new Recording(desktop, new HoldBack(secrets, parameters, publisher), only);
      const { lookout, aiming } = recording;
      const ended = Promise.withResolvers<'kept' | 'discarded' | 'interrupted'>();
      let over = false;
      const end: typeof ended.resolve = (ending) => {
        over = true;
        ended.resolve(ending);
      };
      function askToKeep(): void {
        if (onVerdict) return;
        onVerdict = (passed) => {
          onVerdict = undefined;
          if (passed) end('kept');
        };
        catchUp(desktop, recording, atTheEnd).then(
          () => over || emit({ kind: 'asked' }),
          () => end('interrupted'),
        );
      }
      signal.addEventListener('abort', () => end('interrupted'));
      if (signal.aborted) end('interrupted');

      await lookout.look();
      await lookout.readTrees(firstTreesMs);
      const stopWatch = new AbortController();
      lookout.keepWatch(stopWatch.signal).catch(() => end('interrupted'));
      const undo = [];
      try {
        const ownKeys = [keepKey, discardKey, ...(reads.length > 0 ? [readKey] : [])];
        undo.push(await desktop.holdPresses(async (at) => (over ? undefined : aiming.inspect(at)), ownKeys));
        undo.push(
          await desktop.onPersonInput((input) => {
            if (over) return;
            if (judged && input.kind === 'key' && input.down && input.key === keepKey) askToKeep();
            else if (input.kind === 'key' && input.down && [keepKey, discardKey].includes(input.key))
              end(input.key === keepKey ? 'kept' : 'discarded');
            else if (input.kind === 'key' && input.down && input.key === readKey && reads[0] !== undefined)
              recording.onRead(reads.shift() ?? '');
            else if (!(onVerdict && judged?.deaf)) recording.onInput(input);
          }),
        );
        current = recording;
        emit({ kind: 'ready', timeMs: Math.round(performance.now() - recording.beganMs) });
        const ending = await ended.promise;
        if (ending === 'discarded') return { ending, changes: [] };
        if (ending === 'kept') await catchUp(desktop, recording, atTheEnd);
        await recording.finish(lookout.latest);
        await publisher.drained;
        return { ending, changes: await watching.changes(publisher.secrets) };
      } finally {
        current = onVerdict = undefined;
        stopWatch.abort();
        for (const step of undo) step();
      }
    },
  };
}
