import { setTimeout as delay } from 'node:timers/promises';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import { chooseMonitor } from '../../artifacts-schema/monitors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import { defaultLeaseMs, type presenceOperations } from '../../artifacts-schema/operations/presence.ts';
import type { Desktop } from '../desktop.ts';
import { DesktopState, leaseId } from './desktop-state.ts';
import { driveUnder } from './guarded-hands.ts';
import { type Drive, Interrupted } from './hands.ts';
import { unleased } from './lease.ts';
import { Lessor } from './lessor.ts';

const clearPollMs = 50;

export type Presence = {
  drive: Drive;
  /** The desktop as a run sees it: only the windows of its monitor, if it has chosen one. */
  view: Desktop;
  handlers: Handlers<typeof presenceOperations>;
  close: () => Promise<void>;
};

const verdictOn = (interruption: Interruption | undefined) =>
  interruption ? ({ status: 'interrupted', interruption } as const) : ({ status: 'clear' } as const);

/** `beforeDriving` is called before each lease is granted. */
export function createPresence(desktop: Desktop, folder: string, beforeDriving: () => void): Presence {
  const state = new DesktopState(folder);
  const lessor = new Lessor({ desktop, state, folder });

  const withoutLease = (token: string): Interruption =>
    state.isStopped(leaseId(token))
      ? { kind: 'stopped', message: 'Someone stopped the run.' }
      : unleased('This run does not hold the lease on the desktop.');

  function interruptionOf(token: string): Interruption | undefined {
    const lease = lessor.find(token);
    return lease ? lease.interruption() : withoutLease(token);
  }

  async function hindranceTo(token: string): Promise<Interruption | undefined> {
    const interruption = interruptionOf(token);
    if (interruption) return interruption;
    const obstacle = await desktop.obstacle(lessor.find(token)?.obstructed);
    return obstacle && { kind: 'obstacle', obstacle };
  }

  const drive: Drive = async (token, signal, work) => {
    const lease = lessor.find(token);
    if (!lease) throw new Interrupted(withoutLease(token));
    return driveUnder(lease, signal, work);
  };

  const handlers: Presence['handlers'] = {
    acquire({ lapseMs = defaultLeaseMs, ...terms }, { signal }) {
      beforeDriving();
      return lessor.acquire({ ...terms, lapseMs }, signal);
    },
    async renew({ lease }) {
      lessor.find(lease)?.renew();
      return verdictOn(interruptionOf(lease));
    },
    async release({ lease }) {
      await lessor.release(lease);
      return {};
    },
    async waitUntilClear({ lease }, { signal }) {
      for (;;) {
        const hindrance = await hindranceTo(lease);
        const passing = hindrance?.kind === 'paused' || hindrance?.kind === 'obstacle';
        if (!passing || signal.aborted) return verdictOn(hindrance);
        await delay(clearPollMs);
      }
    },
    pauseState: async () => ({ pause: state.pause() }),
    async pause({ lease }) {
      const paused = state.driver() === leaseId(lease);
      if (paused) state.beginPause('Someone paused the run.', []);
      return { paused };
    },
    resume: async ({ pause }) => ({ resumed: state.endPause(pause) }),
    async stop({ lease }) {
      const id = lease === undefined ? state.driver() : leaseId(lease);
      if (id !== undefined) state.stop(id);
      return { stopped: id !== undefined };
    },
    async selectMonitor({ monitor }) {
      const chosen = chooseMonitor(await desktop.monitors(), monitor);
      const driver = state.driver();
      if (!driver) throw new UsageError('No run is driving this desktop. To start one there, use --monitor.');
      state.selectMonitor(driver, chosen.name);
      return chosen;
    },
    async movePointer({ lease, to }, { signal }) {
      try {
        await drive(lease, signal, (hands) => hands.move(to));
        return verdictOn(undefined);
      } catch (error) {
        if (error instanceof Interrupted) return verdictOn(error.interruption);
        throw error;
      }
    },
  };

  async function windows() {
    const all = await desktop.windows();
    return lessor.current?.territory.visible(all) ?? all;
  }

  return { drive, view: { ...desktop, windows }, handlers, close: () => lessor.close() };
}
