import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { defaultTimeoutMs } from '../../targets/steps/session.ts';
import { generalDrifts, quietOffice } from './appearance.ts';
import type { Application } from './application.ts';
import { browser } from './browser.ts';
import { Course, type Mode, type Score } from './course.ts';
import { calc, featherPad, geany, gedit, gnumeric, mousepad, writer } from './editors.ts';
import { pcmanfm, thunar } from './file-manager.ts';
import { orderDesk } from './order-desk.ts';
import { Rig } from './rig.ts';

export const applications = {
  orders: orderDesk(),
  mousepad,
  pcmanfm,
  calc,
  writer,
  chromium: browser,
  featherpad: featherPad,
  thunar,
  gnumeric,
  gedit,
  geany,
} satisfies Record<string, Application>;

export type Name = keyof typeof applications;
export type Kind = 'unchanged' | 'harmless' | 'hostile';
export type Trial = { name: Name; drift: string; kind: Kind; seed: string };
type Outcome = { score: Score | 'unscored'; reason: string; overheadMs?: number };
export type Result = Trial & Outcome & { mode: Mode; load: number };

/** A halt waits out its step, so trials that must halt get less than usual. It is longer than any slow answer in them. */
const timeoutMsFor = (kind: Kind) => (kind === 'hostile' ? 3000 : defaultTimeoutMs);

/** Every drift of an application once, after some runs on an unchanged screen. */
export function trialsOf(name: Name, seed: number, unchanged: number): Trial[] {
  const { harmless, hostile, lacks = [] } = applications[name];
  const trial = (kind: Kind) => (drift: string, index: number) => ({
    name,
    drift,
    kind,
    seed: `${seed} ${name} ${drift} ${kind === 'unchanged' ? index : ''}`.trim(),
  });
  return [
    ...Array.from({ length: unchanged }, () => 'none').map(trial('unchanged')),
    ...[...generalDrifts, ...harmless].filter((drift) => !lacks.includes(drift)).map(trial('harmless')),
    ...hostile.map(trial('hostile')),
  ];
}

/** Results, which are also kept in `file` as they come, if one is named. */
export class Results {
  readonly all: Result[];
  readonly #file: string | undefined;

  constructor(file?: string) {
    this.#file = file;
    const lines = file !== undefined && existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
    this.all = lines.filter(Boolean).map((line) => JSON.parse(line) as Result);
  }

  has(mode: Mode, { seed }: Trial): boolean {
    return this.all.some((result) => result.mode === mode && result.seed === seed);
  }

  add(result: Result): void {
    const { mode, seed, score, overheadMs = NaN, reason } = result;
    console.error(
      `${mode}, ${seed}: ${score}, ${score === 'right' ? `${Math.round(overheadMs)} ms a step` : reason}`,
    );
    if (this.#file !== undefined) appendFileSync(this.#file, `${JSON.stringify(result)}\n`);
    this.all.push(result);
  }
}

type Attempt = (trial: Trial) => Promise<Outcome>;

/** A task that cannot be taught halts in every trial. A fault of the rig says nothing about a run. */
async function teach(rig: Rig, name: Name, mode: Mode): Promise<Attempt> {
  const course = new Course(rig, name, applications[name], mode);
  const pack = await course.teach().catch(messageOf);
  if (typeof pack === 'string')
    return () => Promise.resolve({ score: 'halted', reason: `not taught: ${pack}` });
  let confirmedMs: number | undefined;
  return async ({ drift, seed, kind }) => {
    try {
      if (confirmedMs !== timeoutMsFor(kind)) await course.confirm(pack, () => timeoutMsFor(kind));
      confirmedMs = timeoutMsFor(kind);
      const { score, reason, overheadMs } = await course.attempt(drift, seed);
      return { score, reason, overheadMs };
    } catch (error) {
      return { score: 'unscored', reason: messageOf(error) };
    }
  };
}

/** Runs the trials that have no result yet, on a desktop of their own. Each application is taught once. */
export async function runTrials(mode: Mode, trials: Trial[], results: Results): Promise<void> {
  const due = trials.filter((trial) => !results.has(mode, trial));
  if (due.length === 0) return;
  const rig = await Rig.open('1920x1200');
  const taught = new Map<Name, Attempt>();
  try {
    quietOffice(rig.config);
    for (const trial of due) {
      const attempt = taught.get(trial.name) ?? (await teach(rig, trial.name, mode));
      taught.set(trial.name, attempt);
      results.add({ ...trial, mode, ...(await attempt(trial)), load: loadavg()[0] ?? 0 });
    }
  } finally {
    await rig.close();
  }
}
