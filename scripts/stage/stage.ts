import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { installation } from '../../workers/installation.ts';
import { pacing } from './pacing.ts';

// Only a shell can start bin/reprise.cmd, and it would read our arguments as commands.
const [bin, ...binArguments]: [string, ...string[]] =
  process.platform === 'win32'
    ? [process.execPath, '--disable-warning=ExperimentalWarning', join(installation, 'dist/cli.mjs')]
    : [join(installation, 'bin/reprise')];

type Ended = { code: number; stdout: string; stderr: string };

/** A sandbox desktop and the command line that drives it, for the demo and the benchmarks. */
export class Stage {
  readonly sandbox: string;
  readonly target: string;
  /** What a program needs to appear on the sandbox, once it is open. */
  desktopEnv: NodeJS.ProcessEnv = {};
  readonly env: NodeJS.ProcessEnv;
  /** Set while a recording is under way. */
  #caughtUp: (() => Promise<void>) | undefined;

  constructor(sandbox: string, env: NodeJS.ProcessEnv) {
    [this.sandbox, this.target, this.env] = [sandbox, `sandbox:${sandbox}`, env];
  }

  async open(...options: string[]): Promise<void> {
    const { env } = await this.json<{ env: NodeJS.ProcessEnv }>(
      'sandbox',
      'start',
      '--name',
      this.sandbox,
      ...options,
    );
    this.desktopEnv = { ...this.env, ...env, LC_ALL: 'C.UTF-8' };
  }

  async close(): Promise<void> {
    await this.reprise(['sandbox', 'stop', '--name', this.sandbox]);
  }

  async press(...keys: string[]): Promise<void> {
    await this.xdotool('key', keys.join('+'));
  }

  async reprise(args: string[], onProgress?: (text: string, child: ChildProcess) => void): Promise<Ended> {
    const child = spawn(bin, [...binArguments, ...args], { env: this.env });
    if (!args.includes('--paced')) child.stdin.end();
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output.stderr += text;
      onProgress?.(output.stderr, child);
    });
    await once(child, 'close');
    return { code: child.exitCode ?? 1, ...output };
  }

  /** The JSON of a command that must succeed. */
  async json<T>(...args: string[]): Promise<T> {
    const { code, stdout, stderr } = await this.reprise([...args, '--json']);
    if (code !== 0) throw new Error(`reprise ${args.join(' ')} exited with ${code}.\n${stdout}${stderr}`);
    return JSON.parse(stdout) as T;
  }

  async xdotool(...args: (string | number)[]): Promise<string> {
    await this.#caughtUp?.();
    return (await promisify(execFile)('xdotool', args.map(String), { env: this.desktopEnv })).stdout.trim();
  }

  /** Waits for a window with such a title to have the focus. */
  async focused(title: RegExp): Promise<WindowInfo> {
    for (const deadline = Date.now() + 30_000; Date.now() < deadline; await pause(50)) {
      const { windows } = await this.json<{ windows: WindowInfo[] }>('windows', '--target', this.target);
      const window = windows.find((candidate) => candidate.focused && title.test(candidate.title));
      if (window) return window;
    }
    throw new Error(`No window whose title matches ${title} took the focus.`);
  }

  /** Records whatever `demonstrate` does, and keeps it as a person would, with F8. */
  async record(args: string[], demonstrate: () => Promise<void>): Promise<void> {
    const ready = Promise.withResolvers<void>();
    const recording = this.reprise(
      ['record', ...args, '--target', this.target, '--json', '--paced'],
      (text, child) => {
        if (!/^Recording/m.test(text)) return;
        this.#caughtUp ??= pacing(child);
        ready.resolve();
      },
    ).finally(() => (this.#caughtUp = undefined));
    if (!(await Promise.race([ready.promise, recording]))) {
      await demonstrate().catch(async (error: unknown) => {
        await this.press('F9');
        await recording;
        throw error;
      });
      await this.press('F8');
    }
    const { code, stdout, stderr } = await recording;
    if (code !== 0) throw new Error(`The recording failed.\n${stdout}${stderr}`);
  }
}
