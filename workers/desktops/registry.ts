import { hostname } from 'node:os';
import { hashOf } from '../../activities/store/blobs.ts';
import type { DesktopRecord } from '../../artifacts-schema/desktop-record.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Caller, StackStatus } from '../../artifacts-schema/operations/stack.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { sessionVariables, type Variables, withoutSecrets } from '../environment.ts';
import type { Home } from '../home.ts';
import { saveDesktopRecord } from './desktop-records.ts';
import { workerNamedBy } from './offers.ts';
import { Route, routeKey } from './route.ts';

export type OpenDesktop = {
  /** As its agent first gave it. It stays the same when a sandbox is started again. */
  id: string;
  target: string;
  taskQueue: string;
  /** The live connection, made again if the agent has died. It needs no Temporal. */
  agent: () => Promise<AgentConnection>;
  launchEnvironment: Route['launchEnvironment'];
  /** The `reprise worker` command that offers it to other machines, while one does. */
  host?: Caller;
};

/** Turns targets into desktops, each with its agent and its task queue. */
export class Desktops {
  readonly #home: Home;
  readonly #queuePrefix: string;
  readonly #poll: (desktop: OpenDesktop) => void;
  readonly #routes = new Map<string, Route>();
  readonly #open = new Map<Route, OpenDesktop>();

  /** `poll` starts serving a desktop's task queue. */
  constructor(home: Home, queuePrefix: string, poll: (desktop: OpenDesktop) => void) {
    this.#home = home;
    this.#queuePrefix = queuePrefix;
    this.#poll = poll;
  }

  /** Enough for a look, a stop or a recording: no task queue is served. */
  async agent(target: string, { environment }: Caller): Promise<AgentConnection> {
    return this.#route(target, environment).agent();
  }

  /** Throws a `UsageError` for a target that is not one, or has no desktop. */
  async open(target: string, { environment }: Caller): Promise<OpenDesktop> {
    const route = this.#route(target, environment);
    const { desktop: id } = (await route.agent()).hello;
    const known = this.#open.get(route);
    if (known) return known;
    const taskQueue = `${this.#queuePrefix}-${id}-${this.#wayOf(target, environment)}`;
    const desktop = this.#serve(route, { id, target, taskQueue });
    await route.onConnect?.();
    return desktop;
  }

  /** Serves again the queues that the last worker served. No agent is started until there is work for it. */
  reopen(records: DesktopRecord[]): void {
    for (const record of records) {
      this.#serve(
        this.#route(record.target, { ...withoutSecrets(process.env), ...record.variables }),
        record,
      );
    }
  }

  /** Any command from a new login brings what waiting work needs to reach that desktop again. */
  notice({ environment }: Caller): void {
    this.#routes.get(routeKey('local', environment))?.offerEnvironment(environment);
  }

  all(): OpenDesktop[] {
    return [...this.#open.values()];
  }

  describe(): StackStatus['desktops'] {
    return [...this.#open].map(([{ agentPid }, { id, target, taskQueue }]) => ({
      id,
      target,
      taskQueue,
      agentPid,
    }));
  }

  async disconnect(target: string): Promise<void> {
    await this.#routes.get(routeKey(target, {}))?.disconnect();
  }

  async close(): Promise<void> {
    await Promise.all(this.#routes.values().map((route) => route.close()));
  }

  /** Tells this way to a desktop from any other, such as another machine's over SSH. */
  #wayOf(target: string, environment: Variables): string {
    return hashOf(
      Buffer.from(JSON.stringify([hostname(), this.#home.root, routeKey(target, environment)])),
    ).slice(0, 8);
  }

  #route(target: string, environment: Variables): Route {
    if (workerNamedBy(target) !== undefined) {
      throw new UsageError(
        `${target} takes only runs and batches. Give this command on that machine, or use an ssh:// target.`,
      );
    }
    const key = routeKey(target, environment);
    const route = this.#routes.get(key) ?? new Route(this.#home, target, environment);
    this.#routes.set(key, route);
    route.offerEnvironment(environment);
    return route;
  }

  #serve(
    route: Route,
    { id, target, taskQueue }: Pick<DesktopRecord, 'id' | 'target' | 'taskQueue'>,
  ): OpenDesktop {
    const identity = { id, target, taskQueue };
    const desktop: OpenDesktop = {
      ...identity,
      agent: () => route.agent(),
      launchEnvironment: (environment) => route.launchEnvironment(environment),
    };
    route.onConnect = () =>
      saveDesktopRecord(this.#home, {
        format: 'reprise.desktop',
        version: 1,
        ...identity,
        variables: sessionVariables(route.environment),
      });
    this.#open.set(route, desktop);
    this.#poll(desktop);
    return desktop;
  }
}
