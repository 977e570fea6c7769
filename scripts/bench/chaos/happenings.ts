import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEntries, runIds, runName } from '../../../activities/run/run-log.ts';
import { FolderStore } from '../../../activities/store/folder-store.ts';

const input = /"timeMs":(\d+),"operation":"(?:move|type|(?:key|button)",[^}]*"down":true)/g;

const inputsIn = (folder: string) =>
  globSync(join(folder, '*.log')).flatMap((log) =>
    [...readFileSync(log, 'utf8').matchAll(input)].map(([, timeMs]) => Number(timeMs)),
  );

/** When input was sent, by the agents' audit logs, or a step or its check was finished, by the runs' logs. In order. */
export async function momentsOfWork(home: string, auditFolders: string[]): Promise<number[]> {
  const store = new FolderStore(join(home, 'store'));
  const moments = auditFolders.flatMap(inputsIn);
  for (const runId of await runIds(store)) {
    const head = await store.resolve(runName(runId));
    for (const { at, event } of head ? await readEntries(store, head) : []) {
      if (event.kind === 'judged' || (event.kind === 'step' && event.verdict.status === 'done'))
        moments.push(Date.parse(at));
    }
  }
  return moments.toSorted((a, b) => a - b);
}
