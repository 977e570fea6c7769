import { win32 } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Monitor, WindowInfo } from '../../../artifacts-schema/screen.ts';
import { type Command, fits, type Machine, type Ran, type WindowQuery } from '../machine.ts';
import type { Guest } from './guest.ts';

/** What our agent in the VM sees. */
export type Sight = { windows: () => Promise<WindowInfo[]>; monitors: () => Promise<Monitor[]> };

const launchMs = 30_000;
const openMs = 120_000;
const pollMs = 100;
const notFound = 404;

const wireForm = ({ name, strict, byClass }: WindowQuery) => ({
  window_name: name,
  strict,
  by_class: byClass,
});

async function within(patienceMs: number, holds: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!(await holds()) && performance.now() < deadline) await delay(pollMs);
}

/** Sets tasks up and scores them through the in-VM server, as the benchmarks' own runners do. */
export class ArenaMachine implements Machine {
  readonly kind = 'vm';
  readonly system: Machine['system'];
  readonly home: string;
  readonly password: string;
  readonly #guest: Guest;
  readonly #sight: Sight;
  /** On Linux, the variable that a task's programs inherit. */
  readonly #mark: string;

  constructor(guest: Guest, sight: Sight, password = 'password') {
    this.system = guest.system;
    this.home = guest.facts.home;
    this.password = password;
    this.#guest = guest;
    this.#sight = sight;
    this.#mark = `REPRISE_TASK_MACHINE=${guest.server.address.replaceAll(/\W/g, '-')}`;
  }

  /** The server cannot revert a snapshot, so files and settings stay. */
  async clear(): Promise<void> {
    const { server, call } = this.#guest;
    if (this.system === 'windows') {
      // OSWorld's Windows image has neither.
      for (const path of ['/setup/close_all', '/setup/clear_task_files'])
        await server.post(path, {}, notFound);
    } else if ((await call('end_marked', this.#mark)) !== true) {
      throw new Error("The last task's programs do not end. Revert the VM.");
    }
  }

  run(command: Command): Promise<Ran> {
    return this.#guest.server.execute(command);
  }

  /** Published tasks count on a fixed wait after set-up. This waits for a new window, which not every program has. */
  async launch(command: Command): Promise<void> {
    const titled = async () =>
      (await this.#sight.windows())
        .filter(({ kind }) => kind === 'main' || kind === 'dialog')
        .map(({ id, title }) => `${id} ${title}`);
    const before = await titled();
    await this.#start(command);
    await within(launchMs, async () => (await titled()).some((window) => !before.includes(window)));
  }

  async open(path: string): Promise<void> {
    if (this.system === 'windows') await this.#guest.server.post('/setup/open_file', { path });
    else await this.#start({ command: ['xdg-open', path] });
    const window = { name: win32.parse(path).name, strict: false, byClass: false };
    await within(openMs, () => this.activateWindow(window));
  }

  async putFile(path: string, bytes: Uint8Array): Promise<void> {
    await this.#guest.call('make_parent', path);
    await this.#guest.server.upload(path, bytes);
  }

  getFile(path: string): Promise<Uint8Array | undefined> {
    return this.#guest.server.download(path);
  }

  async screenSize(): Promise<{ width: number; height: number }> {
    const [monitor] = await this.#sight.monitors();
    if (!monitor) throw new Error('The VM has no screen.');
    return monitor.bounds;
  }

  /** On Linux the server reports success whether or not there is such a window. */
  async activateWindow(query: WindowQuery): Promise<boolean> {
    const window = (await this.#sight.windows()).find((candidate) => fits(candidate, query));
    if (window && !window.focused)
      await this.#guest.server.post('/setup/activate_window', wireForm(query), notFound);
    return window !== undefined;
  }

  async closeWindow(query: WindowQuery): Promise<void> {
    await this.#guest.server.post('/setup/close_window', wireForm(query), notFound);
  }

  async activeWindowTitle(): Promise<string | undefined> {
    return (await this.#sight.windows()).find(({ focused }) => focused)?.title;
  }

  async #start({ command, shell = false }: Command): Promise<void> {
    const [first = '', ...rest] = [command].flat();
    const marked = shell ? `export ${this.#mark}; ${first}` : ['env', this.#mark, first, ...rest];
    await this.#guest.server.post('/setup/launch', {
      command: this.system === 'linux' ? marked : command,
      shell,
    });
  }
}
