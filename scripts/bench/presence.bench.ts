import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import { openPlace } from '../../targets/agent/place.ts';
import { connectAgent } from '../../targets/client/connect-agent.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { createPresence, type Presence } from '../../targets/presence/handlers.ts';
import { type Hands, Interrupted } from '../../targets/presence/hands.ts';
import { startSandbox, stopSandbox } from '../../targets/sandbox/sandbox.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { until } from '../../tests/support/until.ts';
import { type Figure, percentile } from './figure.ts';
import { roundTripFigure } from './round-trip.ts';

const trials = 1000;
const ownEvents = 100_000;

const ourKey = 'a';
const context = { signal: new AbortController().signal, emit: () => {} };

/** Runs `work` under a lease of its own, and says whether a person paused it. */
async function isPaused({ handlers, drive }: Presence, lease: string, work: (hands: Hands) => Promise<void>) {
  await until(
    async () => (await handlers.acquire({ lease, lapseMs: 600_000 }, context)).status === 'acquired',
  );
  try {
    await drive(lease, context.signal, work);
    return false;
  } catch (error) {
    if (!(error instanceof Interrupted) || error.interruption.kind !== 'paused') throw error;
    await handlers.resume({ pause: error.interruption.pause }, context);
    return true;
  } finally {
    await handlers.release({ lease }, context);
  }
}

/** One press, click, notch or move, from another client of the same kind as ours. */
async function intrude({ input }: Desktop, trial: number): Promise<void> {
  if (trial % 4 === 0) await input.key('q', true).then(() => input.key('q', false));
  else if (trial % 4 === 1) await input.button('left', true).then(() => input.button('left', false));
  else if (trial % 4 === 2) await input.wheel({ x: 0, y: 1 });
  else await input.move({ x: 200 + (trial % 100), y: 300 });
}

/** A third client sees both parties' events, in the order in which the server took them. */
async function interruptTyping(presence: Presence, person: Desktop, witness: Desktop) {
  let seen: { ours: boolean; timeMs: number }[] = [];
  const isOurs = (event: InputEvent) => event.kind === 'key' && event.key === ourKey;
  const stopWatching = await witness.onPersonInput((event, timeMs) =>
    seen.push({ ours: isOurs(event), timeMs }),
  );
  const overruns: number[] = [];
  for (let trial = 0; trial < trials; trial++) {
    seen = [];
    const intruding = until(() => seen.length > 4).then(() => intrude(person, trial));
    const caught = await isPaused(presence, `trial ${trial}`, (hands) =>
      hands.type(ourKey.repeat(20_000), async () => {}),
    );
    await intruding;
    await delay(20);
    const theirs = await until(() => seen.find(({ ours }) => !ours));
    if (caught) overruns.push(Math.max(0, (seen.findLast(({ ours }) => ours)?.timeMs ?? 0) - theirs.timeMs));
  }
  stopWatching();
  return overruns;
}

async function countFalseAlarms(presence: Presence): Promise<number> {
  const text = 'The quick brown fox, 0123456789 @{}|~ '.repeat(25);
  let alarms = 0;
  // A character is a press and a release at least.
  for (let sent = 0; sent < ownEvents; sent += 2 * text.length) {
    const paused = await isPaused(presence, `alone ${sent}`, async (hands) => {
      await hands.move({ x: 200 + (sent % 97), y: 300 });
      await hands.button('left', true).then(() => hands.button('left', false));
      await hands.wheel({ x: 0, y: 1 });
      await hands.type(text, async () => {});
      await hands.move({ x: 200, y: 200 });
    });
    if (paused) alarms++;
  }
  return alarms;
}

async function measure(env: NodeJS.ProcessEnv): Promise<Figure[]> {
  const [place, person, witness] = await Promise.all([
    openPlace(env),
    openX11Desktop(env),
    openX11Desktop(env),
  ]);
  spawn('xev', ['-geometry', '600x500+50+100'], { env, stdio: 'ignore' });
  await until(async () => (await witness.windows()).some(({ kind, focused }) => kind === 'main' && focused));
  const presence = createPresence(place.desktop, place.folder, () => {});
  const alarms = await countFalseAlarms(presence);
  const overruns = await interruptTyping(presence, person, witness);
  await Promise.all([place.desktop, person, witness].map((desktop) => desktop.close()));
  const [caught, overrun] = [overruns.length, percentile(overruns, 0.99)];
  return [
    {
      name: "A person's single event caught while typing",
      value: caught,
      unit: `of ${trials}`,
      goal: 'all',
      met: caught === trials,
    },
    {
      name: `False alarms in ${ownEvents} events of our own`,
      value: alarms,
      unit: 'alarms',
      goal: '0',
      met: alarms === 0,
    },
    {
      name: "Our last event after a person's, 99th percentile",
      value: overrun,
      unit: 'ms',
      goal: '< 25',
      met: overrun < 25,
    },
    await roundTripFigure('local', await connectAgent({ kind: 'local' }, env)),
  ];
}

export default async function presenceFigures(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  try {
    const { env } = await startSandbox(folder, { width: 1280, height: 800 });
    return await measure({ ...process.env, ...env });
  } finally {
    await stopSandbox(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}
