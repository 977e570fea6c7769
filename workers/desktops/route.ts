import { type AgentConnection, connectAgent } from '../../targets/client/connect-agent.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { runningSandbox, startSandbox } from '../../targets/sandbox/sandbox.ts';
import { ConnectionLost } from '../../targets/wire/calls.ts';
import { overlaid, thriftyAllocator, type Variables } from '../environment.ts';
import type { Home } from '../home.ts';
import { sandboxFolder, sandboxNamedBy } from './sandboxes.ts';

// Cookies and bus addresses change with each login, and work from before a reboot must find its desktop again.
const lastingVariables = ['DISPLAY', 'WAYLAND_DISPLAY', 'XDG_SESSION_TYPE', 'REPRISE_DESKTOP_STATE'];

/** Equal for two commands that mean the same desktop. Only `local` depends on who asks. */
export function routeKey(target: string, environment: Variables): string {
  const sandbox = sandboxNamedBy(target);
  if (sandbox !== undefined) return `sandbox:${sandbox}`;
  return target === 'local'
    ? JSON.stringify(lastingVariables.map((name) => environment[name] ?? ''))
    : target;
}

/** One way to reach one desktop. Its agent is started when first wanted, and again after it dies. */
export class Route {
  readonly #home: Home;
  readonly #target: string;
  #environment: Variables;
  #connecting?: Promise<AgentConnection>;
  #closed = false;
  agentPid?: number;
  onConnect?: () => Promise<void>;

  constructor(home: Home, target: string, environment: Variables) {
    this.#home = home;
    this.#target = target;
    this.#environment = environment;
  }

  get environment(): Variables {
    return this.#environment;
  }

  /** An environment that is working is kept. */
  offerEnvironment(environment: Variables): void {
    if (this.agentPid === undefined) this.#environment = environment;
  }

  /** What a program on this desktop should run with. Nothing when it is on another system, whose login decides. */
  async launchEnvironment(environment: Variables): Promise<Variables | undefined> {
    const sandbox = sandboxNamedBy(this.#target);
    if (sandbox === undefined) return this.#target === 'local' ? environment : undefined;
    const folder = sandboxFolder(this.#home, sandbox);
    return overlaid(environment, ((await runningSandbox(folder)) ?? (await startSandbox(folder))).env);
  }

  agent(): Promise<AgentConnection> {
    if (this.#closed) return Promise.reject(new ConnectionLost('The worker is stopping.'));
    return (this.#connecting ??= this.#connect());
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.disconnect();
  }

  /** Ends the agent. Another is started when one is next wanted. */
  async disconnect(): Promise<void> {
    const connection = this.agentPid === undefined ? undefined : await this.#connecting;
    await connection?.close();
    await connection?.closed;
  }

  async #connect(): Promise<AgentConnection> {
    const forget = () => (this.#connecting = this.agentPid = undefined);
    try {
      const environment = (await this.launchEnvironment(this.#environment)) ?? this.#environment;
      const target = parseTarget(sandboxNamedBy(this.#target) === undefined ? this.#target : 'sandbox');
      const connection = await connectAgent(target, { ...thriftyAllocator, ...environment });
      this.agentPid = connection.hello.pid;
      void connection.closed.then(forget);
      // The record is only for the next worker, and a full disk must not keep this one from its desktop.
      await this.onConnect?.().catch(console.error);
      return connection;
    } catch (error) {
      forget();
      throw error;
    }
  }
}
