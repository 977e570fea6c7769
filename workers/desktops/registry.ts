import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../../activities/store/blobs.ts';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { parseArtifact } from '../../artifacts-schema/artifact.ts';
import { DesktopRecord } from '../../artifacts-schema/desktop-record.ts';
import type { Caller, StackStatus } from '../../artifacts-schema/operations/stack.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { sessionVariables, type Variables, withoutSecrets } from '../environment.ts';
import type { Home } from '../home.ts';
import { Route } from './route.ts';

export type OpenDesktop = {
  id: string;
  target: string;
  taskQueue: string;
  /** The live connection, made again if the agent has died. It needs no Temporal. */
  agent: () => Promise<AgentConnection>;
  /** What to launch applications with for a caller. Nothing over SSH, where the far login decides. */
  launchEnvironment: (environment: Variables) => Promise<Variables | undefined>;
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
  agent(target: string, { environment }: Caller): Promise<AgentConnection> {
    return this.#route(target, environment).agent();
  }

  /** Throws a `UsageError` for a target that is not one, or has no desktop. */
  async open(target: string, { environment }: Caller): Promise<OpenDesktop> {
    const route = this.#route(target, environment);
    const { desktop: id } = (await route.agent()).hello;
    const known = this.#open.get(route);
    if (known) return known;
    const way = hashOf(
      Buffer.from(JSON.stringify([hostname(), this.#home.root, Route.keyOf(target, environment)])),
    ).slice(0, 8);
    const taskQueue = `${this.#queuePrefix}-${id}-${way}`;
    const record: DesktopRecord = {
      format: 'reprise.desktop',
      version: 1,
      id,
      target,
      taskQueue,
      variables: sessionVariables(environment),
    };
    await writePrivateFile(join(this.#home.desktops, `${way}.json`), JSON.stringify(record));
    return this.#serve(route, record);
  }

  /** Serves again the queues that the last worker served. No agent is started until there is work for it. */
  async reopen(): Promise<void> {
    const folder = this.#home.desktops;
    for (const name of existsSync(folder)
      ? readdirSync(folder).filter((file) => file.endsWith('.json'))
      : []) {
      const record = parseArtifact(
        DesktopRecord,
        JSON.parse(readFileSync(join(folder, name), 'utf8')),
        join(folder, name),
      );
      this.#serve(
        this.#route(record.target, { ...withoutSecrets(process.env), ...record.variables }),
        record,
      );
    }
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

  async close(): Promise<void> {
    await Promise.all(this.#routes.values().map((route) => route.close()));
  }

  #route(target: string, environment: Variables): Route {
    const key = Route.keyOf(target, environment);
    const route = this.#routes.get(key) ?? new Route(this.#home, target, environment);
    this.#routes.set(key, route);
    route.environment = environment;
    return route;
  }

  #serve(route: Route, { id, target, taskQueue }: DesktopRecord): OpenDesktop {
    const known = this.#open.get(route);
    if (known) return known;
    const desktop: OpenDesktop = {
      id,
      target,
      taskQueue,
      agent: () => route.agent(),
      launchEnvironment: async (environment) =>
        /^(local|sandbox)/.test(target) ? route.environmentFrom(environment) : undefined,
    };
    this.#open.set(route, desktop);
    this.#poll(desktop);
    return desktop;
  }
}
