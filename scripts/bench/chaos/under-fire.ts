import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { DisplayLost } from '../../../targets/x11/connection.ts';
import { poll } from '../../../workers/stack/processes.ts';
import type { EntryBatch } from '../../stage/entry-batch.ts';
import { type Fault, NothingToKill, stuckMs } from './faults.ts';
import { watchHeldInput } from './held-input.ts';

export type Strike = { part: string; moment: string; struckAt: number; backAt: number; leftDown: boolean };
export type Leg = {
  options: string[];
  faults: (killCommand: Fault) => Record<string, Fault>;
  /** How many are in the application when it ends. */
  rows: number;
  rowsPerFault: number;
  /** When to stop the batch, if it has not finished. */
  endAt: number;
};

export const seed = process.env.BENCH_SEED ?? '1';
export const moments = ['at random', 'between a save and its acknowledgement', 'just as a key was down'];
const bin = join(import.meta.dirname, '../../../bin/reprise');
// Covers a whole row on a busy machine too.
const rowMs = 2500;
const releaseMs = 2000;

let draws = 0;
const random = () => createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;

/** In shuffled rounds, so that a short trial too meets each one. */
function* dealt<T>(cards: T[]): Generator<T, never> {
  for (;;) {
    const drawn = cards.map((card) => ({ card, place: random() }));
    yield* drawn.toSorted((a, b) => a.place - b.place).map(({ card }) => card);
  }
}

/** The batch command, which is given again when it is killed. */
function attach({ stage, command }: EntryBatch, options: string[]) {
  const start = () => {
    const child = spawn(bin, [...command, ...options, '--pause-after', '100'], { env: stage.env });
    child.stdout.resume();
    child.stderr.setEncoding('utf8').on('data', (text: string) => (attached.said = text));
    return child.on('exit', (_, signal) => (attached.ended ||= !signal));
  };
  let child = start();
  const attached = {
    ended: false,
    said: '',
    /** Until it has spoken, Ctrl+C would end the command and leave the batch. */
    interrupt: () => poll(stuckMs, () => attached.said).then(() => child.kill('SIGINT')),
    kill: () => child.kill('SIGKILL'),
    restart: () => {
      attached.kill();
      [attached.said, child] = ['', start()];
    },
  };
  return attached;
}

/** Runs the batch to its end, with one fault after another. */
export async function enterUnderFire(batch: EntryBatch, leg: Leg): Promise<Strike[]> {
  const { stage, form } = batch;
  const command = attach(batch, leg.options);

  async function reaching(count: number): Promise<boolean> {
    for (let [seen, deadline] = [-1, 0]; !command.ended; await pause(20)) {
      const saved = form.count();
      if (saved >= count) return true;
      if (saved > seen) [seen, deadline] = [saved, Date.now() + stuckMs];
      if (Date.now() < deadline) continue;
      const { stdout } = await stage.reprise(['runs', '--json', '--limit', '3']);
      throw new Error(`The batch is stuck. ${command.said}\n${stdout}`);
    }
    return false;
  }

  async function strikeOnce(part: string, fault: Fault): Promise<Strike | undefined> {
    const [strike, input] = await Promise.all([fault(), watchHeldInput(batch)]);
    const [choice, delayMs] = [Math.floor(random() * moments.length), random() * rowMs];
    const acknowledge = choice === 1 ? form.holdAcknowledgements() : undefined;
    try {
      if (acknowledge) await reaching(form.count() + 1);
      const aimed =
        choice === 0 ? await pause(delayMs, true) : choice === 1 || (await input.becomes(true, 2 * rowMs));
      if (command.ended) return undefined;
      const struckAt = Date.now();
      const back = Promise.resolve(strike()).then(() => Date.now());
      acknowledge?.();
      const released = input.becomes(false, releaseMs).catch((error: unknown) => {
        if (error instanceof DisplayLost) return true;
        throw error;
      });
      const [backAt, isUp] = await Promise.all([back, released]);
      return { part, moment: moments[aimed ? choice : 0] ?? '', struckAt, backAt, leftDown: !isUp };
    } catch (error) {
      if (error instanceof NothingToKill) return undefined;
      throw error;
    } finally {
      acknowledge?.();
      await input.close();
    }
  }

  const faults = dealt(Object.entries(leg.faults(async () => command.restart)));
  const [struck, first]: [Strike[], number] = [[], form.count() + 1];
  const nextRow = () => Math.max(form.count() + 1, first + Math.floor(struck.length * leg.rowsPerFault));
  // A part must not be killed after the last row, when nothing would bring it back.
  const isNearTheEnd = () => form.count() >= leg.rows - 1;
  try {
    while ((await reaching(nextRow())) && Date.now() < leg.endAt && !isNearTheEnd()) {
      const strike = await strikeOnce(...faults.next().value);
      if (!strike) continue;
      struck.push(strike);
      console.error(
        `Fault ${struck.length}, after row ${form.count() - 1}: ${strike.part}, ${strike.moment}`,
      );
    }
    if (Date.now() >= leg.endAt) await command.interrupt();
    await reaching(Infinity);
    console.error(command.said.trim());
    return struck;
  } finally {
    command.kill();
  }
}
