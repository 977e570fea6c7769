import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { StackStatus } from '../../../artifacts-schema/operations/stack.ts';
import { readState } from '../../../targets/sandbox/state.ts';
import { openHome } from '../../../workers/home.ts';
import { readDevServer } from '../../../workers/stack/dev-server-record.ts';
import { holderOf } from '../../../workers/stack/locks.ts';
import { isRunning, poll } from '../../../workers/stack/processes.ts';
import { dial } from '../../../workers/stack/socket.ts';
import type { EntryBatch } from '../../stage/entry-batch.ts';
import type { SmallDisk } from './small-disk.ts';

/** Made ready first, so that it can strike at an exact moment. A strike resolves when the part is back. */
export type Fault = () => Promise<() => unknown>;

/** The part has not yet come back from an earlier fault, so this one does not count. */
export class NothingToKill extends Error {}

export const stuckMs = 90_000;
const awayMs = 1500;

export const sandboxOf = ({ home, stage }: EntryBatch) => readState(join(home, 'sandboxes', stage.sandbox));

/** Without `isBack`, the part counts as back at once, so that the time to start another is measured too. */
const killing = (pid: number | undefined, isBack?: () => Promise<boolean>) => async () => {
  if (!pid || !isRunning(pid)) throw new NothingToKill();
  process.kill(pid, 'SIGKILL');
  if (isBack) await poll(stuckMs, async () => !isRunning(pid) && (await isBack().catch(() => false)));
};

export async function takeAway(folder: string): Promise<void> {
  renameSync(folder, `${folder}.away`);
  // Or a new, empty folder would be made in its place.
  writeFileSync(folder, '');
  await pause(awayMs);
  rmSync(folder);
  renameSync(`${folder}.away`, folder);
}

export const fullDisk =
  (disk: SmallDisk): Fault =>
  async () =>
  async () => {
    disk.fill();
    await pause(awayMs);
    disk.makeRoom();
  };

/** The pause keeps the last keys of the old connection from passing for work on the new one. */
export const cutting =
  (cut: () => void): Fault =>
  async () =>
  async () => {
    cut();
    await pause(100);
  };

export function faultsOfParts(batch: EntryBatch): Record<string, Fault> {
  const { stage, form, home } = batch;
  const layout = openHome(home);
  const status = () => stage.json<StackStatus>('status');
  const isXServer = ({ pid }: { pid: number }) =>
    isRunning(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('Xvfb');
  const xServer = async () => (await sandboxOf(batch))?.services.find(isXServer)?.pid;
  return {
    async worker() {
      const pid = holderOf(layout, 'worker');
      const isReplaced = () => ![pid, undefined].includes(holderOf(layout, 'worker'));
      return killing(pid, async () => isReplaced() && Boolean((await dial(layout))?.destroy()));
    },
    agent: async () =>
      killing((await status()).desktops.find(({ target }) => target === stage.target)?.agentPid),
    async Temporal() {
      const pid = (await readDevServer(layout))?.pid;
      return killing(pid, async () => {
        const server = await readDevServer(layout);
        return server?.pid !== pid && server?.namespaceId !== undefined;
      });
    },
    async application() {
      const { pid } = form;
      return killing(pid, async () => form.pid !== pid);
    },
    store: async () => () => takeAway(join(home, 'store')),
    'X server': async () => killing(await xServer(), async () => (await xServer()) !== undefined),
  };
}
