import * as sandboxes from '../../targets/sandbox/sandbox.ts';
import { sandboxFolder, sandboxNames } from '../desktops/sandboxes.ts';
import { overlaid, type Variables, withoutSecrets } from '../environment.ts';
import { openHome } from '../home.ts';

const folderOf = (name: string) => sandboxFolder(openHome(), name);

export function startSandbox(name: string, size?: sandboxes.SandboxOptions): Promise<sandboxes.Sandbox> {
  // Its services inherit this environment, and outlive the command.
  const kept = withoutSecrets(process.env);
  for (const variable of Object.keys(process.env)) if (!(variable in kept)) delete process.env[variable];
  return sandboxes.startSandbox(folderOf(name), size);
}

/** The caller's own environment, pointed at the sandbox, which is started if need be. */
export async function environmentInSandbox(name: string): Promise<Variables> {
  const own = { ...process.env };
  return overlaid(own, (await startSandbox(name)).env);
}

export const viewSandbox = (name: string) => sandboxes.viewSandbox(folderOf(name));

export const stopSandbox = (name: string): Promise<boolean> => sandboxes.stopSandbox(folderOf(name));

export async function runningSandboxes(): Promise<string[]> {
  const names = sandboxNames(openHome());
  const running = await Promise.all(names.map((name) => sandboxes.runningSandbox(folderOf(name))));
  return names.filter((_, index) => running[index]);
}

export const stopAllSandboxes = async (): Promise<boolean> =>
  (await Promise.all(sandboxNames(openHome()).map(stopSandbox))).includes(true);
