import { setTimeout as delay } from 'node:timers/promises';
import { Context } from '@temporalio/activity';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { RunContext } from '../../artifacts-schema/operations/steps.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Progress } from '../../artifacts-schema/run-progress.ts';
import type { Wait } from '../../artifacts-schema/run.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { withoutDemonstratedChoices } from '../agent/demonstrated-choices.ts';
import { isOver, progressOf } from './progress.ts';
import type { Records } from './records.ts';
import type { RunLog } from './run-log.ts';
import { currentValues } from './run-values.ts';
import type { Tenancy } from './tenancy.ts';
import { closing, isTemporalAway, joinQueue } from './turn.ts';
import { parametersOfType } from './values.ts';

// Nothing announces that a machine is back, or that another process has given up the lease.
const askAgainMs = 250;

// Of an agent's error, only the message arrives.
const isDiskFull = (error: unknown) => /^(ENOSPC|EDQUOT):|^database or disk is full/.test(messageOf(error));

type Variables = Record<string, string>;

/** What a command hands over for its run. It is only ever in memory, so a restarted worker has none. */
export type Provisions = { secrets: Values; environment: Variables };

export type Site = {
  records: Records;
  desktop: string;
  tenancy: Tenancy;
  /** Connects again if the connection was lost. */
  agent: () => Promise<AgentConnection>;
  /** By the holder of the turn. */
  provisions: Map<string, Provisions>;
  /** For a run that came from another machine: what the `reprise worker` command here has. */
  hostProvisions: (secretNames: string[]) => Provisions | undefined;
  launchEnvironment: (environment: Variables) => Promise<Variables | undefined>;
};

export type Session = {
  log: RunLog;
  pack: Pack;
  call: AgentConnection['call'];
  signal: AbortSignal;
  launchEnvironment: () => Promise<Variables | undefined>;
  /** From then until it ends, the run is the only row of its batch that writes. */
  awaitData: () => Promise<void>;
  /** With the pictures that `part` of the pack names. */
  contextFor: (part: unknown) => Promise<RunContext>;
};

/** Logs what it achieved, or says what got in the way. */
export type Errand = (session: Session) => Promise<Interruption | undefined>;

/** One activity's attempt to do something for a run, through whatever it has to wait for. */
export class Attendance {
  readonly #site: Site;
  readonly #log: RunLog;
  readonly #signal: AbortSignal;
  readonly #temporal = Context.current().client;

  constructor(site: Site, log: RunLog, signal: AbortSignal) {
    this.#site = site;
    this.#log = log;
    this.#signal = signal;
  }

  awaitDesktop(): Promise<void> {
    const { desktop, holder } = this.#log.request;
    return this.#awaitTurn(desktop, holder, (ahead) =>
      this.#noteWait('turn', `${ahead} is ahead of it on this desktop.`),
    );
  }

  async #awaitTurn(
    wanted: string,
    workflowId: string,
    onWait?: (ahead: string) => Promise<void>,
  ): Promise<void> {
    for (const ahead of await joinQueue(this.#log.store, this.#temporal, wanted, workflowId)) {
      await onWait?.(ahead);
      await closing(this.#temporal, ahead, this.#signal);
    }
  }

  /** One after another, unless a person pauses the run or it ends. */
  async seeAll([first, ...rest]: [Errand, ...Errand[]]): Promise<Progress> {
    let progress = await this.#see(first);
    for (const errand of rest)
      if (progress.status !== 'paused' && progress.status !== 'ended') progress = await this.#see(errand);
    return progress;
  }

  /** Tries until the errand is done, the run is over or a person pauses it. Only faults are counted. */
  async #see(errand: Errand): Promise<Progress> {
    while (!isOver(this.#log.standing)) {
      this.#signal.throwIfAborted();
      const progress = await this.#attempt(errand).catch((error: unknown) => this.#recoverFrom(error));
      if (progress) return progress;
      await this.#log.refresh();
    }
    return { status: 'ended', log: this.#log.head };
  }

  async #attempt(errand: Errand): Promise<Progress | void> {
    const session = await this.#openSession();
    if (!session) return delay(askAgainMs);
    const interruption = await errand(session);
    if (!interruption) return progressOf(session.pack, this.#log);
    this.#signal.throwIfAborted();
    return this.#meet(interruption, session);
  }

  async #meet(interruption: Interruption, { call, signal }: Session): Promise<Progress | void> {
    const log = this.#log;
    if (interruption.kind === 'paused') {
      await this.#noteWait('person', interruption.message);
      return { status: 'paused', pause: interruption.pause, log: log.head, audit: log.standing.audit };
    }
    if (interruption.kind === 'unleased') return this.#site.tenancy.drop();
    if (interruption.kind === 'stopped') {
      await log.append({ kind: 'ended', cause: 'stopped', reason: interruption.message });
      return;
    }
    await this.#noteWait('obstacle', interruption.obstacle.message);
    const lease = log.request.holder;
    // The delay keeps an obstacle that only a step can see from making this spin.
    await Promise.all([call('waitUntilClear', { lease }, { signal }), delay(askAgainMs)]);
  }

  async #recoverFrom(error: unknown): Promise<void> {
    this.#signal.throwIfAborted();
    if (error instanceof Error && error.name === 'ConnectionLost')
      await this.#noteWait('connection', error.message);
    // Temporal's own retry waits for it to come back.
    else if (isTemporalAway(error)) throw error;
    else if (isDiskFull(error)) await this.#noteWait('obstacle', 'A disk is full.');
    else await this.#log.append({ kind: 'fault', message: messageOf(error) });
    await delay(askAgainMs);
  }

  /** Notes what is missing, if it cannot. */
  async #openSession(): Promise<Session | void> {
    const { records, tenancy } = this.#site;
    const log = this.#log;
    const { runId, revision, holder } = log.request;
    const pack = withoutDemonstratedChoices(await records.pack(revision));
    const names = parametersOfType(pack, 'secret');
    const { secrets = {}, environment } =
      this.#site.provisions.get(holder) ?? this.#site.hostProvisions(names) ?? {};
    const missing = names.filter((name) => !Object.hasOwn(secrets, name));
    if (missing.length > 0)
      return this.#noteWait('secret', `The worker does not have the secret ${missing.join(', ')}.`);

    const agent = await this.#site
      .agent()
      .catch((error: unknown) => this.#noteWait('connection', messageOf(error)));
    if (!agent) return;
    const answer = await tenancy.acquire(agent, log.request, this.#temporal, this.#signal);
    if (answer.status === 'busy') return this.#noteWait('turn', answer.message);
    if (answer.status === 'refused') {
      await log.append({ kind: 'ended', cause: 'halted', reason: answer.message });
      return;
    }
    const context = {
      run: runId,
      lease: holder,
      windows: pack.windows,
      values: { ...currentValues(pack, log.standing), ...secrets },
      secrets: names,
      hasModel: log.standing.isRecoverable,
    };
    const contextFor = async (part: unknown) => ({ ...context, pictures: await records.pictures(part) });
    const launchEnvironment = async () => environment && this.#site.launchEnvironment(environment);
    const awaitData = () => this.#awaitTurn(`data/${pack.name}`, runId);
    return { log, pack, launchEnvironment, awaitData, call: agent.call, signal: this.#signal, contextFor };
  }

  async #noteWait(kind: Wait['kind'], message: string): Promise<void> {
    const { standing } = this.#log;
    await this.#log.append(
      { kind: 'waiting', wait: { kind, message } },
      () => standing.wait?.message !== message,
    );
  }
}
