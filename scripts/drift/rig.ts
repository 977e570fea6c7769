import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { getArtifact } from '../../activities/store/store.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { StepRecord } from '../../artifacts-schema/receipt.ts';
import { RunEntry } from '../../artifacts-schema/run.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { releaseOcr } from '../../targets/perception/ocr-engine.ts';
import { isBlank } from '../../targets/perception/pixels.ts';
import { awaitStillness } from '../../targets/steps/stillness.ts';
import { Unmet, unmetBy, waitFor } from '../../targets/steps/waiting.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { Stage } from '../stage/stage.ts';
import { Person } from './person.ts';

/** A folder in which to keep the packs, and the last picture of each run that did not succeed. */
const keep = process.env.DRIFT_KEEP;

export type Launched = { window: WindowInfo; close: () => Promise<void> };

/** `overheadMs` is the run's time for each step, less typing and waiting for the application to answer. */
export type Ran = {
  claimsSuccess: boolean;
  reason: string;
  durationMs: number;
  overheadMs: number;
  lastFrame?: Uint8Array;
};

type RunJson = { outcome: string; reason: string; durationMs: number; evidence: StepRecord[] };

export const flags = (flag: string, values: object): string[] =>
  Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);

/** A new home and sandbox, in which applications are taught and run through the command line. */
export class Rig {
  readonly folder: string;
  readonly stage: Stage;
  readonly desktop: Desktop;
  readonly person: Person;

  private constructor(folder: string, stage: Stage, desktop: Desktop) {
    [this.folder, this.stage, this.desktop] = [folder, stage, desktop];
    this.person = new Person(stage, desktop);
  }

  static async open(size: string): Promise<Rig> {
    const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
    mkdirSync(join(folder, 'user'));
    const stage = new Stage('bench', { ...process.env, REPRISE_HOME: join(folder, 'home') });
    await stage.open('--size', size);
    return new Rig(folder, stage, await openX11Desktop(stage.desktopEnv));
  }

  get home(): string {
    return join(this.folder, 'home');
  }

  get config(): string {
    return this.stage.desktopEnv.XDG_CONFIG_HOME ?? this.folder;
  }

  async close(): Promise<void> {
    await Promise.all([this.desktop.close(), releaseOcr()]);
    await this.stage.reprise(['down']);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Starts an application, and waits until it has drawn its window. */
  async launch(
    [program = '', ...args]: string[],
    title: RegExp,
    extra: NodeJS.ProcessEnv = {},
  ): Promise<Launched> {
    const { desktopEnv } = this.stage;
    const own = {
      HOME: join(this.folder, 'user'),
      DBUS_SYSTEM_BUS_ADDRESS: desktopEnv.DBUS_SESSION_BUS_ADDRESS,
    };
    const child = spawn(program, args, {
      env: { ...desktopEnv, ...own, ...extra },
      stdio: 'ignore',
      detached: true,
    });
    await once(child, 'spawn');
    const end = () =>
      child.pid !== undefined && child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
    const window = await this.person.waitFor(title).catch((error: unknown) => {
      end();
      throw error;
    });
    await this.settle(window);
    const close = async () => {
      end();
      await this.#until(async () => !(await this.desktop.windows()).some(({ id }) => id === window.id));
    };
    return { window, close };
  }

  async settle(window: WindowInfo): Promise<void> {
    const { desktop } = this;
    await desktop.caughtUp(window, AbortSignal.timeout(20_000));
    await this.#until(async () => !isBlank(await desktop.capture(window.bounds)));
    await awaitStillness({ desktop, signal: new AbortController().signal }, window);
  }

  async #until(holds: () => Promise<boolean>): Promise<void> {
    const waiting = waitFor(
      { desktop: this.desktop, signal: new AbortController().signal },
      10_000,
      async () => {
        if (!(await holds())) throw new Unmet();
      },
    );
    await unmetBy(waiting);
  }

  #packFolder(name: string): string {
    return join(keep ?? this.folder, 'packs', name);
  }

  /** Records and compiles. A question is answered with its first choice. */
  async teach(name: string, options: string[], demonstrate: () => Promise<void>): Promise<Pack> {
    const { stage } = this;
    await stage.record([name, ...options], demonstrate);
    const folder = this.#packFolder(name);
    const compile = async (...answers: string[]) => {
      await stage.json('compile', name, ...answers);
      await stage.json('export', name, folder, '--force');
      return parse(readFileSync(join(folder, 'pack.yaml'), 'utf8')) as Pack;
    };
    const draft = await compile();
    const answers = (draft.questions ?? []).flatMap(({ id, choices }) => ['--answer', `${id}=${choices[0]}`]);
    return answers.length > 0 ? compile(...answers) : draft;
  }

  /** Confirms a pack with its timeouts set, since a halt takes as long as its step's. */
  async confirm(name: string, pack: Pack, timeoutMsOf: (step: Step) => number): Promise<void> {
    const transitions = pack.transitions.map((step) => ({ ...step, timeoutMs: timeoutMsOf(step) }));
    writeFileSync(join(this.#packFolder(name), 'pack.yaml'), stringify({ ...pack, transitions }));
    await this.stage.json('import', this.#packFolder(name));
    await this.stage.json('confirm', name);
  }

  async run(name: string, values: Record<string, string>): Promise<Ran> {
    const { stage } = this;
    const { stdout, stderr } = await stage.reprise([
      'run',
      name,
      '--target',
      stage.target,
      ...flags('--set', values),
      '--json',
    ]);
    const { outcome, reason, durationMs, evidence } = JSON.parse(stdout) as Partial<RunJson>;
    if (!evidence || durationMs === undefined) throw new Error(`The run did not start.\n${stdout}${stderr}`);
    const store = new FolderStore(join(this.home, 'store'));
    let othersMs = 0;
    for (const record of evidence) {
      const { event } = await getArtifact(store, RunEntry, record.evidence);
      if (event.kind !== 'step') continue;
      const { actionMs, effectMs } = event.report.timing;
      othersMs += effectMs + (event.action.kind === 'type' ? actionMs : 0);
    }
    const frame = evidence.at(-1)?.frames.after;
    const lastFrame = frame === undefined ? undefined : await store.get(frame);
    const claimsSuccess = outcome === 'verified' || outcome === 'completed_unverified';
    if (keep && lastFrame && !claimsSuccess)
      writeFileSync(join(keep, `${name}-${Date.now()}.png`), lastFrame);
    return {
      claimsSuccess,
      reason: `${outcome}: ${reason}`,
      lastFrame,
      durationMs,
      overheadMs: (durationMs - othersMs) / evidence.length,
    };
  }
}
