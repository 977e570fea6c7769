import { type AgentConnection, connectAgent } from '../../targets/client/connect-agent.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { runningSandbox, startSandbox } from '../../targets/sandbox/sandbox.ts';
import { sessionVariables, type Variables } from '../environment.ts';
import type { Home } from '../home.ts';
import { sandboxFolder, sandboxNamedBy } from './sandboxes.ts';

/** One way to reach one desktop, for as long as its agent is wanted. */
export class Route {
  readonly #home: Home;
  readonly target: string;
  /** The last caller's, since a new login brings a new SSH agent. */
  environment: Variables;
  #connecting?: Promise<AgentConnection>;
  #closed = false;
  agentPid?: number;

  constructor(home: Home, target: string, environment: Variables) {
    this.#home = home;
    this.target = target;
    this.environment = environment;
  }

  /** Equal for two commands that mean the same desktop. Only `local` depends on who asks. */
  static keyOf(target: string, environment: Variables): string {
    const sandbox = sandboxNamedBy(target);
    if (sandbox !== undefined) return `sandbox:${sandbox}`;
    const { SSH_AUTH_SOCK: _, ...display } = sessionVariables(environment);
    return target === 'local' ? JSON.stringify(display, Object.keys(display).toSorted()) : target;
  }

  /** What a program on this desktop should run with. A sandbox is started if need be. */
  async environmentFrom(environment: Variables): Promise<Variables> {
    const sandbox = sandboxNamedBy(this.target);
    if (sandbox === undefined) return environment;
    const folder = sandboxFolder(this.#home, sandbox);
    return { ...environment, ...((await runningSandbox(folder)) ?? (await startSandbox(folder))).env };
  }

  agent(): Promise<AgentConnection> {
    if (this.#closed) return Promise.reject(new Error('The worker is stopping.'));
    return (this.#connecting ??= this.#connect());
  }

  async #connect(): Promise<AgentConnection> {
    const forget = () => (this.#connecting = this.agentPid = undefined);
    try {
      const environment = await this.environmentFrom(this.environment);
      const target = parseTarget(sandboxNamedBy(this.target) === undefined ? this.target : 'sandbox');
      const connection = await connectAgent(target, environment);
      this.agentPid = connection.hello.pid;
      void connection.closed.then(forget);
      return connection;
    } catch (error) {
      forget();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#connecting?.catch(() => undefined))?.close();
  }
}
