import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { Unmet, waitFor } from '../../targets/steps/waiting.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { openMousepad, teachNote } from '../stage/mousepad.ts';
import { Stage } from '../stage/stage.ts';
import { atMost, type Figure, median } from './figure.ts';
import { residentMegabytes } from './memory.ts';

const rounds = 15;
const consecutiveRuns = Number(process.env.BENCH_RUNS ?? 200);
const noteFor = (round: number) => `Ring the warehouse about pallet no. ${1000 + round}`;

type Contender = (note: string, path: string) => Promise<void>;

/** What a careful programmer would write for this one task: it waits on events, and checks nothing. */
const handWritten =
  (desktop: Desktop): Contender =>
  async (note, path) => {
    const { input, accessibility } = desktop;
    const until = <T>(look: () => Promise<T | undefined> | T | undefined) =>
      waitFor({ desktop, signal: new AbortController().signal }, 10_000, async () => {
        const found = await look();
        if (!found) throw new Unmet('The hand-written script is stuck.');
        return found;
      });
    await input.type(note, async () => {});
    const chord = ['Control', 'Shift', 's'];
    for (const key of chord) await input.key(key, true);
    for (const key of chord.toReversed()) await input.key(key, false);
    const dialog = await until(async () =>
      (await desktop.windows()).find(({ kind, focused }) => kind === 'dialog' && focused),
    );
    await input.type(path, async () => {});
    await desktop.caughtUp(dialog, AbortSignal.timeout(10_000));
    const save = await until(async () => {
      const [button] = await accessibility.elements(dialog, {
        roles: ['push button'],
        name: (name) => name === 'Save',
      });
      // A list of completions would swallow the click.
      const covered = (await desktop.windows()).some(({ kind }) => kind === 'popup');
      return button?.states.includes('enabled') && !covered ? button : undefined;
    });
    await input.move(centreOf(save.bounds));
    for (const down of [true, false]) await input.button('left', down);
    await until(() => existsSync(path) && readFileSync(path, 'utf8') !== '');
  };

const macro =
  (stage: Stage): Contender =>
  async (note, path) => {
    for (const command of [
      ['type', note],
      ['key', 'ctrl+shift+s'],
      ['type', path],
      ['key', 'Return'],
    ]) {
      await stage.xdotool(...command);
      await stage.xdotool('sleep', 0.5);
    }
  };

export default async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const [home, notes] = [join(folder, 'home'), join(folder, 'notes')];
  mkdirSync(notes);
  const stage = new Stage('bench', { ...process.env, REPRISE_HOME: home });
  await stage.open();
  const desktop = await openX11Desktop(stage.desktopEnv);
  const workflowMs: number[] = [];
  let verified = 0;
  let count = 0;
  let unguardedFailures = 0;

  const reprise: Contender = async (note, path) => {
    const values = ['--set', `note=${note}`, '--set', `file=${path.slice(notes.length + 1)}`];
    const { stdout } = await stage.reprise(['run', 'note', '--target', stage.target, ...values, '--json']);
    const { outcome, durationMs, reason } = JSON.parse(stdout) as {
      outcome: string;
      durationMs: number;
      reason: string;
    };
    workflowMs.push(durationMs);
    if (outcome !== 'verified') console.error(`${outcome}: ${reason}`);
    else if (readFileSync(path, 'utf8').trimEnd() === note) verified++;
  };

  /** Each turn gets a new Mousepad, opened off the clock, and is judged by the file. */
  async function time(contender: Contender): Promise<number> {
    const [note, path] = [noteFor(++count), join(notes, `note-${count}.txt`)];
    const close = await openMousepad(stage);
    const began = performance.now();
    await contender(note, path);
    const elapsedMs = performance.now() - began;
    await close();
    if (contender !== reprise && !(existsSync(path) && readFileSync(path, 'utf8').trimEnd() === note)) {
      if (++unguardedFailures > rounds) throw new Error(`${path} is wrong.`);
      return time(contender);
    }
    return elapsedMs;
  }

  try {
    await teachNote(stage, 'note', notes);
    await time(reprise);
    const times = { script: [] as number[], macro: [] as number[], command: [] as number[] };
    for (let round = 0; round < rounds; round++) {
      times.script.push(await time(handWritten(desktop)));
      times.macro.push(await time(macro(stage)));
      times.command.push(await time(reprise));
    }
    const timed = workflowMs.slice(1);
    const idleMegabytes = residentMegabytes(home);
    while (workflowMs.length < consecutiveRuns) await time(reprise);
    return [
      { name: 'hand-written script, median', value: median(times.script), unit: 'ms' },
      { name: 'xdotool macro with half-second sleeps, median', value: median(times.macro), unit: 'ms' },
      {
        name: 'turns of those two that failed, and were taken again',
        value: unguardedFailures,
        unit: 'turns',
      },
      { name: 'workflow start to receipt, median', value: median(timed), unit: 'ms' },
      atMost('that against the script', median(timed) / median(times.script), 1.5, 'x'),
      atMost(
        'added by a warm "reprise run", median',
        median(times.command.map((ms, round) => ms - (timed[round] ?? 0))),
        400,
        'ms',
      ),
      atMost(`idle stack after ${rounds + 1} runs`, idleMegabytes, 600, 'MB'),
      { name: `idle stack after ${consecutiveRuns} runs`, value: residentMegabytes(home), unit: 'MB' },
      {
        name: 'consecutive runs verified',
        value: verified,
        unit: 'runs',
        goal: `all ${consecutiveRuns}`,
        met: verified === consecutiveRuns,
      },
    ];
  } finally {
    await desktop.close();
    await stage.reprise(['down']);
    rmSync(folder, { recursive: true, force: true });
  }
}
