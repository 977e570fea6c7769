import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Monitor, WindowInfo } from '../../artifacts-schema/screen.ts';
import { type Confinement, confine } from '../client/confine.ts';
import { type Command, fits, type Machine, type Ran, type WindowQuery } from '../client/machine.ts';
import { applicationSettings, sandboxMarker } from './environment.ts';
import { endProcesses, processesWith } from './processes.ts';

/** The sandbox desktop on which a task's applications appear. */
export type Screen = {
  env: Record<string, string>;
  /** Further variables for its applications, such as a theme. */
  appearance?: Record<string, string>;
  windows: () => Promise<WindowInfo[]>;
  monitors: () => Promise<Monitor[]>;
};

const home = '/home/user';
const machineMarker = 'REPRISE_TASK_MACHINE';
const commandTimeoutMs = 120_000;
const maxOutputBytes = 64 * 2 ** 20;
const noSuchFile = 44;
const settingsAndCaches = ['/etc', '/var/cache/fontconfig', '/var/lib/libreoffice', '/var/spool/libreoffice'];

const machineFolder = (sandboxFolder: string) => join(sandboxFolder, 'transient/machine');

const quoting = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** Honours a shell's quotes, and expands nothing. */
const splitWords = (line: string): string[] =>
  (line.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+/gs) ?? []).map((word) =>
    word.replace(
      quoting,
      (_, single?: string, double?: string, escaped = '') =>
        single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped,
    ),
  );

/** As the benchmarks' server reads a command. `env` makes a missing program's code 127, as a shell does. */
function wordsOf({ command, shell }: Command): string[] {
  const words = [command].flat();
  if (shell) return ['sh', '-c', ...words];
  const split = typeof command === 'string' ? splitWords(command) : words;
  return ['env', '--', ...split.map((word) => word.replace(/^~(?=\/)/, home))];
}

/** Runs each command in a confinement of its own. They share /home/user, /tmp and the sandbox's display. */
export class SandboxMachine implements Machine {
  readonly kind = 'sandbox';
  readonly system = 'linux';
  readonly home = home;
  readonly password = 'password';
  readonly #folder: string;
  readonly #screen: Screen;

  constructor(sandboxFolder: string, screen: Screen) {
    this.#folder = machineFolder(sandboxFolder);
    this.#screen = screen;
  }

  async clear(): Promise<void> {
    const running = () => processesWith(`${machineMarker}=${this.#folder}`);
    await endProcesses(running());
    if (running().length > 0) throw new Error("The last task's programs do not end. Stop the sandbox.");
    const remove = () => rm(this.#folder, { recursive: true, force: true });
    // A task may have made a folder read-only.
    await remove().catch(() => promisify(execFile)('chmod', ['-R', 'u+rwX', this.#folder]).then(remove));
    for (const path of ['tmp', 'home/Desktop', 'home/Documents', 'home/Downloads', 'home/Pictures'])
      await mkdir(join(this.#folder, path), { recursive: true, mode: 0o700 });
  }

  async run(command: Command): Promise<Ran> {
    const { stdout, ...ran } = await this.#execute(wordsOf(command));
    return { ...ran, stdout: stdout.toString().replace(/\r\n?/g, '\n') };
  }

  async launch(command: Command): Promise<void> {
    const { program, args, env } = await confine(wordsOf(command), {
      ...this.#confinement,
      outlivesCaller: true,
    });
    const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
    child.unref();
    await once(child, 'spawn');
  }

  open(path: string): Promise<void> {
    return this.launch({ command: ['xdg-open', path] });
  }

  // Files are read and written from inside, where a link cannot lead to the user's own.
  async putFile(path: string, bytes: Uint8Array): Promise<void> {
    const script = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"';
    const { code, stderr } = await this.#execute(
      wordsOf({ command: ['sh', '-c', script, 'sh', path] }),
      bytes,
    );
    if (code !== 0)
      throw new Error(`Could not write ${path} (${stderr.trim()}). Use a path in ${home} or /tmp.`);
  }

  async getFile(path: string): Promise<Uint8Array | undefined> {
    const script = `[ -f "$1" ] || exit ${noSuchFile}; cat -- "$1"`;
    const { code, stdout, stderr } = await this.#execute(
      wordsOf({ command: ['sh', '-c', script, 'sh', path] }),
    );
    if (code === noSuchFile) return undefined;
    if (code !== 0) throw new Error(`Could not read ${path} (${stderr.trim()}).`);
    return stdout;
  }

  async screenSize(): Promise<{ width: number; height: number }> {
    const [monitor] = await this.#screen.monitors();
    if (!monitor) throw new Error('The sandbox has no screen.');
    return monitor.bounds;
  }

  async activateWindow(query: WindowQuery): Promise<boolean> {
    const window = (await this.#screen.windows()).find((candidate) => fits(candidate, query));
    if (window && !window.focused) await this.#execute(['xdotool', 'windowactivate', '--sync', window.id]);
    return window !== undefined;
  }

  async closeWindow(query: WindowQuery): Promise<void> {
    const window = (await this.#screen.windows()).find((candidate) => fits(candidate, query));
    if (window) await this.#execute(['xdotool', 'windowquit', window.id]);
  }

  async activeWindowTitle(): Promise<string | undefined> {
    return (await this.#screen.windows()).find(({ focused }) => focused)?.title;
  }

  /** The session bus is left out, since it starts programs for whoever asks. */
  get #confinement(): Confinement {
    const { DISPLAY = '', XAUTHORITY = '', [sandboxMarker]: runtime = '' } = this.#screen.env;
    const desktop = runtime
      ? [`/tmp/.X11-unix/X${DISPLAY.slice(1)}`, XAUTHORITY, join(runtime, 'at-spi')]
      : [];
    return {
      writable: [
        { from: join(this.#folder, 'home'), at: home },
        { from: join(this.#folder, 'tmp'), at: '/tmp' },
      ],
      readable: [...settingsAndCaches, ...desktop],
      directory: home,
      sharesMemory: true,
      env: {
        ...applicationSettings,
        ...this.#screen.appearance,
        ...{ HOME: home, USER: 'user', LANG: 'C.UTF-8', DISPLAY, XAUTHORITY },
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
        [sandboxMarker]: runtime,
        [machineMarker]: this.#folder,
      },
    };
  }

  async #execute(words: string[], input?: Uint8Array) {
    const { program, args, env } = await confine(words, this.#confinement);
    const limits = { timeout: commandTimeoutMs, maxBuffer: maxOutputBytes, killSignal: 'SIGKILL' } as const;
    return new Promise<{ code: number; stdout: Buffer; stderr: string }>((resolve, reject) => {
      const child = execFile(
        program,
        args,
        { env, encoding: 'buffer', ...limits },
        (error, stdout, errors) => {
          const [code, stderr] = [error ? error.code : 0, errors.toString()];
          if (stderr.startsWith('bwrap: ')) reject(new Error(`The task's machine failed: ${stderr.trim()}`));
          else if (typeof code === 'number') resolve({ code, stdout, stderr });
          else if (code) reject(new Error(`A task's command could not be run: ${error?.message}`));
          else reject(new Error(`A task's command did not end within ${commandTimeoutMs / 1000} s.`));
        },
      );
      child.stdin?.on('error', () => {}).end(input);
    });
  }
}
