import { join } from 'node:path';
import type { AuditReport } from '../../artifacts-schema/audit.ts';
import type { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { startSshd } from '../../tests/support/sshd.ts';
import { type EntryBatch, withEntryBatch } from '../stage/entry-batch.ts';
import { cutting, type Fault, faultsOfParts, fullDisk } from './chaos/faults.ts';
import { watchHeldInput } from './chaos/held-input.ts';
import { type Happening, happeningsIn } from './chaos/happenings.ts';
import { mountSmallDisk, type SmallDisk } from './chaos/small-disk.ts';
import { enterUnderFire, moments, seed, type Strike } from './chaos/under-fire.ts';
import { atMost, chosenBy, type Figure, median } from './figure.ts';
import { faultFigures } from './rows.ts';

type Sshd = Awaited<ReturnType<typeof startSshd>>;

const parts = chosenBy('BENCH_FAULTS', [
  ...['command', 'worker', 'agent', 'Temporal', 'application', 'X server', 'store', 'disk', 'SSH'],
]);
const rowsPerFault = Number(process.env.BENCH_ROWS_PER_FAULT ?? 4);
const minutes = Number(process.env.BENCH_MINUTES ?? Infinity);
const fieldCount = Number(process.env.BENCH_FIELDS ?? 5);
const cutsPerRow = 1 / 50;
const resumeMs = 3000;

/** The first rows go over SSH, and the rest to the sandbox itself. */
async function enterBothLegs(batch: EntryBatch, sshd: Sshd, disk?: SmallDisk): Promise<Strike[]> {
  const { stage, rows } = batch;
  const pace = { rowsPerFault, endAt: Date.now() + minutes * 60_000 };
  const limit = Math.ceil(Math.max(2, rows.length * cutsPerRow) * rowsPerFault) + 3;
  const overSsh = ['--target', `${sshd.url}?display=${stage.desktopEnv.DISPLAY}`, '--limit', String(limit)];
  const cuts = parts.includes('SSH')
    ? await enterUnderFire(batch, {
        ...pace,
        rows: limit,
        options: overSsh,
        faults: () => ({ SSH: cutting(sshd.cut) }),
      })
    : [];
  function faults(command: Fault): Record<string, Fault> {
    const all = { command, ...faultsOfParts(batch), ...(disk && { disk: fullDisk(disk) }) };
    return Object.fromEntries(Object.entries(all).filter(([part]) => parts.includes(part)));
  }
  return [...cuts, ...(await enterUnderFire(batch, { ...pace, rows: rows.length, options: [], faults }))];
}

/** As a person would: looks in the application for each uncertain row, says so, and runs the command again. */
async function judgeRows(batch: EntryBatch): Promise<Figure[]> {
  const { stage, form, rows, command } = batch;
  const references = new Set(form.entries().map(([reference]) => reference));
  if (Number.isFinite(minutes)) batch.keepRows(rows.findLastIndex(([key]) => references.has(key)) + 1);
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
    ...faultFigures(batch),
    atMost('reported done and not in the database', falselyDone.length, 0, 'rows'),
    { name: 'left for a person to reconcile', value: uncertain.length, unit: 'rows' },
    { name: 'entered only by the second command', value: rerun.toEnter, unit: 'rows' },
  ];
}

/** Says what happened around a strike, for whoever must find out why work was slow to resume. */
function tellOf({ part, moment, struckAt }: Strike, resumedAt: number, happenings: Happening[]): void {
  const lines = happenings
    .filter(({ atMs }) => atMs > struckAt - 500 && atMs <= resumedAt + 500)
    .map(({ atMs, what }) => `\n  ${atMs - struckAt} ms: ${what}`);
  console.error(`Slow after ${part}, ${moment}:${lines.join('')}`);
}

function resumptions(struck: Strike[], happenings: Happening[]): Figure[] {
  const next = ({ backAt }: Strike) =>
    happenings.find(({ atMs, isWork }) => isWork && atMs >= backAt)?.atMs ?? Infinity;
  for (const strike of struck)
    if (next(strike) - strike.backAt > resumeMs) tellOf(strike, next(strike), happenings);
  return [...Map.groupBy(struck, ({ part }) => part)].flatMap(([part, each]) => {
    const waits = each.map((strike) => next(strike) - strike.backAt);
    const outages = each.map((strike) => next(strike) - strike.struckAt);
    return [
      {
        name: `${part}: from the fault to work, median of ${each.length}`,
        value: median(outages),
        unit: 'ms',
      },
      atMost(`${part}: from its return to work, median`, median(waits), resumeMs, 'ms'),
      atMost(`${part}: from its return to work, longest`, Math.max(...waits), resumeMs, 'ms'),
    ];
  });
}

async function trial(batch: EntryBatch, sshd: Sshd, disk?: SmallDisk): Promise<Figure[]> {
  const { stage, home, rows } = batch;
  const struck = await enterBothLegs(batch, sshd, disk);
  const input = await watchHeldInput(batch);
  const heldAtTheEnd = !(await input.becomes(false, 0).finally(input.close));
  const audits = [join(home, 'sandboxes', stage.sandbox, 'audit'), join(sshd.farHome, '**')];
  const happenings = await happeningsIn(home, audits);
  const judged = await judgeRows(batch);
  const audit = JSON.parse(
    (await stage.reprise(['audit', '--target', stage.target, '--json'])).stdout,
  ) as AuditReport;
  const count = (wanted: (strike: Strike) => boolean) => struck.filter(wanted).length;
  return [
    { name: `faults over ${rows.length} rows, seed ${seed}`, value: struck.length, unit: 'faults' },
    ...moments.map((name) => ({ name, value: count(({ moment }) => moment === name), unit: 'faults' })),
    ...judged,
    atMost('a key or button left down', count(({ leftDown }) => leftDown) + Number(heldAtTheEnd), 0, 'times'),
    atMost('audit logs that do not check', audit.faults.length, 0, 'logs'),
    ...resumptions(struck, happenings),
  ];
}

export default async function chaosFigures(): Promise<Figure[]> {
  const sshd = await startSshd();
  const disk = parts.includes('disk') ? mountSmallDisk() : undefined;
  const skipped = { name: 'disk: skipped, since no tmpfs can be mounted', value: 0, unit: 'faults' };
  try {
    const setting = { homeIn: disk?.folder, env: { HOME: sshd.env.HOME }, fieldCount };
    const figures = await withEntryBatch((batch) => trial(batch, sshd, disk), setting);
    return parts.includes('disk') && !disk ? [...figures, skipped] : figures;
  } finally {
    sshd.stop();
    disk?.unmount();
  }
}
