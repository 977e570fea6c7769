import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEntries, runIds, runName } from '../../../activities/run/run-log.ts';
import { FolderStore } from '../../../activities/store/folder-store.ts';
import type { RunEvent } from '../../../artifacts-schema/run.ts';

/** Work is input that was sent, or a step or check that was finished. */
export type Happening = { atMs: number; what: string; isWork: boolean };

const input = /"operation":"(?:move|type|(?:key|button)",[^}]*"down":true)/;

const auditedIn = (folder: string): Happening[] =>
  globSync(join(folder, '*.log')).flatMap((log) =>
    [...readFileSync(log, 'utf8').matchAll(/"timeMs":(\d+),(.*)/g)].map(([, timeMs, what = '']) => ({
      atMs: Number(timeMs),
      what,
      isWork: input.test(what),
    })),
  );

const isWork = (event: RunEvent) =>
  event.kind === 'judged' || (event.kind === 'step' && event.verdict.status === 'done');

/** What the agents' audit logs and the runs' logs hold, in order. */
export async function happeningsIn(home: string, auditFolders: string[]): Promise<Happening[]> {
  const store = new FolderStore(join(home, 'store'));
  const happenings = auditFolders.flatMap(auditedIn);
  for (const runId of await runIds(store)) {
    const head = await store.resolve(runName(runId));
    for (const { at, event } of head ? await readEntries(store, head) : [])
      happenings.push({ atMs: Date.parse(at), what: JSON.stringify(event), isWork: isWork(event) });
  }
  return happenings.toSorted((a, b) => a.atMs - b.atMs);
}
