import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { sandboxEnvironment, sandboxMarker } from './environment.ts';
import { endProcesses, isAlive, processesWith } from './processes.ts';
import { startServices, startViewer, viewerPasswordFile } from './services.ts';
import { readState, removeState, withLock, writeState, type SandboxState } from './state.ts';

/** Run a program in it with `{ ...process.env, ...env }`. */
export type Sandbox = { env: Record<string, string> };
export type SandboxOptions = { width?: number; height?: number };

const sideLimits = { least: 200, most: 16_384 };

const isRunning = (state: SandboxState | undefined): state is SandboxState =>
  state !== undefined && state.services.length > 0 && state.services.every(isAlive);

export async function runningSandbox(folder: string): Promise<Sandbox | undefined> {
  const state = await readState(folder);
  return isRunning(state) ? { env: state.env } : undefined;
}

/** Starts a private desktop that outlives this process. One that already runs in `folder` is returned as it is. */
export async function startSandbox(
  folder: string,
  { width = 1920, height = 1080 }: SandboxOptions = {},
): Promise<Sandbox> {
  if (process.platform !== 'linux') throw new UsageError('The sandbox needs Linux. Use --target local.');
  const { least, most } = sideLimits;
  if (![width, height].every((side) => Number.isInteger(side) && side >= least && side <= most)) {
    throw new UsageError(
      `A sandbox cannot be ${width}x${height}. Give each side as ${least} to ${most} pixels.`,
    );
  }
  return withLock(
    folder,
    async () => (await runningSandbox(folder)) ?? start(resolve(folder), { width, height }),
  );
}

async function start(folder: string, size: Required<SandboxOptions>): Promise<Sandbox> {
  await clearAway(folder);
  const runtime = await mkdtemp('/tmp/reprise-desktop-');
  const env = sandboxEnvironment(folder, runtime);
  const state: SandboxState = { format: 'reprise.sandbox', version: 1, runtime, env, services: [] };
  // Written first, so that what a killed starter leaves can still be found.
  await writeState(folder, state);
  try {
    state.services = await startServices(state, size);
  } catch (error) {
    await clearAway(folder);
    throw error;
  }
  await writeState(folder, state);
  return { env };
}

/** Applications go before the display, so that they can end in good order. Their settings and data are kept. */
async function clearAway(folder: string): Promise<void> {
  const state = await readState(folder);
  if (!state) return;
  const members = () => processesWith(`${sandboxMarker}=${state.runtime}`);
  await endProcesses(members().filter(({ pid }) => !state.services.some((service) => service.pid === pid)));
  await endProcesses([...state.services, ...members()]);
  for (const path of [state.runtime, join(folder, 'transient')])
    await rm(path, { recursive: true, force: true });
  await removeState(folder);
}

/** Ends the desktop and everything that was started in it. Says whether it was running. */
export async function stopSandbox(folder: string): Promise<boolean> {
  if (!existsSync(folder)) return false;
  return withLock(folder, async () => {
    const wasRunning = isRunning(await readState(folder));
    await clearAway(folder);
    return wasRunning;
  });
}

/** Serves the desktop over VNC, on loopback and under a password, until it stops. */
export function viewSandbox(folder: string): Promise<{ host: string; port: number; password: string }> {
  return withLock(folder, async () => {
    const state = await readState(folder);
    if (!isRunning(state))
      throw new UsageError('The sandbox is not running. Start it with `reprise sandbox start`.');
    const viewer = state.viewer && isAlive(state.viewer.process) ? state.viewer : await startViewer(state);
    await writeState(folder, { ...state, viewer });
    return {
      host: '127.0.0.1',
      port: viewer.port,
      password: await readFile(viewerPasswordFile(state), 'utf8'),
    };
  });
}
