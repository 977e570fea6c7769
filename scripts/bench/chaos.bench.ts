import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import { readState } from '../../targets/sandbox/state.ts';
import { type EntryBatch, faultsIn, withEntryBatch } from '../stage/entry-batch.ts';

import { atMost, type Figure, median } from './figure.ts';

const bin = join(import.meta.dirname, '../../bin/reprise');
const seed = process.env.BENCH_SEED ?? '1';
const stuckMs = 90_000;
const rowMs = 800;
let draws = 0;
const random = () => createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;

const kill = (pid?: number) => pid && process.kill(pid, 'SIGKILL');

/** Each is made ready first and strikes later, so that it can fall between a save and its acknowledgement. */
function faultsFor(
  { stage, form, home }: EntryBatch,
  restartCommand: () => void,
): Record<string, () => Promise<() => unknown>> {
  const killing = (find: (status: StackStatus) => number | undefined) => async () => {
    const pid = find(await stage.json<StackStatus>('status'));
    return () => kill(pid);
  };
  async function takeStoreAway(): Promise<void> {
    const blobs = join(home, 'store/blobs');
    renameSync(blobs, `${blobs}.away`);
    writeFileSync(blobs, '');
    await pause(1000);
    rmSync(blobs);
    renameSync(`${blobs}.away`, blobs);
  }
  return {
    command: async () => restartCommand,
    worker: killing(({ workerPid }) => workerPid),
    agent: killing(({ desktops }) => desktops[0]?.agentPid),
    Temporal: killing(({ temporal }) => temporal.pid),
    application: async () => () => kill(form.pid),
    store: async () => takeStoreAway,
    async 'X server'() {
      const { services = [] } = (await readState(join(home, 'sandboxes', stage.sandbox))) ?? {};
      return () =>
        kill(services.find(({ pid }) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('Xvfb'))?.pid);
    },
  };
}

/** Runs the batch to its end, with a fault about every fourth row. */
async function enterUnderFire(batch: EntryBatch) {
  const { stage, form, home, command } = batch;
  let finished = false;
  const attach = () =>
    spawn(bin, [...command, '--pause-after', '100'], {
      env: { ...process.env, REPRISE_HOME: home },
      stdio: 'ignore',
    }).on('exit', (_, signal) => (finished ||= !signal));
  let attached = attach();
  const faults = Object.entries(faultsFor(batch, () => attached.kill('SIGKILL') && (attached = attach())));
  async function entering(rows: number): Promise<boolean> {
    const [wanted, deadline] = [form.count() + rows, Date.now() + stuckMs];
    for (; form.count() < wanted; await pause(5)) {
      if (finished) return false;
      if (Date.now() > deadline)
        throw new Error(
          `The batch is stuck:\n${(await stage.reprise(['runs', '--json', '--limit', '3'])).stdout}`,
        );
    }
    return true;
  }

  const struck: { part: string; recoveryMs: number }[] = [];
  while (await entering(1)) {
    const [part = '', prepare] = faults[Math.floor(random() * faults.length)] ?? [];
    const strike = await prepare?.();
    const acknowledge = random() < 0.5 ? form.holdAcknowledgements() : undefined;
    if (acknowledge ? !(await entering(1)) : await pause(random() * rowMs, false)) break;
    await strike?.();
    acknowledge?.();
    const struckAt = performance.now();
    await entering(1);
    struck.push({ part, recoveryMs: performance.now() - struckAt });
  }
  return struck;
}

export default (): Promise<Figure[]> =>
  withEntryBatch(async (batch) => {
    const { stage, form, rows, command } = batch;
    const struck = await enterUnderFire(batch);
    const references = new Set(form.entries().map(([reference]) => reference));

    // As a person would: look in the application for each uncertain row, say so, and run the command again.
    const { uncertain } = await stage.json<{ uncertain: LedgerEntry[] }>('reconcile');
    const verdicts = uncertain.flatMap(({ runId, values }) => [
      references.has(values.reference) ? '--done' : '--redo',
      runId,
    ]);
    await stage.json('reconcile', ...verdicts);
    const rerun = await stage.json<BatchReport>(...command);
    const falselyDone = rerun.rows.filter(
      ({ outcome }, at) => outcome === 'skipped' && !references.has(rows[at]?.[0]),
    );

    return [
      { name: `faults over ${rows.length} rows, seed ${seed}`, value: struck.length, unit: 'faults' },
      ...Object.entries(faultsIn(batch)).map(([fault, count]) => atMost(fault, count, 0, 'rows')),
      atMost('reported done and not in the database', falselyDone.length, 0, 'rows'),
      { name: 'left for a person to reconcile', value: uncertain.length, unit: 'rows' },
      { name: 'entered only by the second command', value: rerun.toEnter, unit: 'rows' },
      ...[...Map.groupBy(struck, ({ part }) => part)].map(([part, each]) => ({
        name: `${part}: from the fault to the next saved row, median of ${each.length}`,
        value: median(each.map(({ recoveryMs }) => recoveryMs)),
        unit: 'ms',
      })),
    ];
  });
