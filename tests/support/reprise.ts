import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const repriseBin = join(import.meta.dirname, '../../bin/reprise');

type Options = { env?: NodeJS.ProcessEnv; cwd?: string; input?: string; bin?: string };
export type Ended = { code: number | null; stdout: string; stderr: string };

// A test must reach neither the developer's desktop nor their cluster or bucket.
const isAmbient = (name: string) =>
  /^(REPRISE_|TEMPORAL_|AWS_|DISPLAY$|WAYLAND_DISPLAY$|XDG_SESSION_TYPE$|XAUTHORITY$|DBUS_|VISUAL$|EDITOR$)/.test(
    name,
  );

/** A Reprise of its own, driven through `bin/reprise`. Commands run in `folder`. End it with `remove`. */
export function temporaryReprise(environment: NodeJS.ProcessEnv = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-')));
  const home = environment.REPRISE_HOME ?? join(folder, 'home');
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isAmbient(name))),
    AWS_EC2_METADATA_DISABLED: 'true',
    REPRISE_HOME: home,
    ...environment,
  };

  function start(args: string[], options: Options = {}) {
    const child = spawn(options.bin ?? repriseBin, args, {
      cwd: options.cwd ?? folder,
      env: { ...env, ...options.env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    if (!args.includes('--paced')) child.stdin.end(options.input);
    const ended = once(child, 'close').then((): Ended => ({ code: child.exitCode, ...output }));
    return { child, output, ended };
  }

  const run = (args: string[], options?: Options) => start(args, options).ended;

  /** Adds `--json`, and gives the one object printed as `json`, whatever the exit code. */
  async function json(args: string[], options?: Options) {
    const ended = await run(['--json', ...args], options);
    return { ...ended, json: JSON.parse(ended.stdout) };
  }

  /** The JSON of a command that must succeed. */
  async function ok(args: string[], options?: Options) {
    const ended = await json(args, options);
    if (ended.code !== 0)
      throw new Error(`reprise ${args.join(' ')} exited with ${ended.code}:\n${ended.stderr}${ended.stdout}`);
    return ended.json;
  }

  async function remove() {
    await ok(['down']);
    rmSync(folder, { recursive: true, force: true });
  }

  return { folder, home, env, start, run, json, ok, remove };
}

export type Reprise = ReturnType<typeof temporaryReprise>;
