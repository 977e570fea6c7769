import { execFile } from 'node:child_process';
import { relative, resolve, win32 } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { Machine } from '../../artifacts-schema/ssh.ts';
import { agentPackage } from './agent-package.ts';
import { type Launched, launchLocal, launchProcess, packageRoot } from './launch.ts';
import { oldestNode } from './ssh/far-scripts.ts';
import type { WindowsTarget } from './target.ts';

const oldest = oldestNode.join('.');
const probeMs = 60_000;
/** Its working directory is Windows' own name for ours, so no path has to be translated here. */
const probe = `require('fs').writeSync(1, JSON.stringify(
  { os: process.platform, cpu: process.arch, version: process.versions.node, root: process.cwd() }))`;
const Host = z.object({
  os: z.literal('win32'),
  cpu: Machine.shape.cpu,
  version: z.string(),
  root: z.string(),
});

async function describeHost(node: string, env: NodeJS.ProcessEnv) {
  try {
    const asked = promisify(execFile)(node, ['-e', probe], { cwd: packageRoot, env, timeout: probeMs });
    const host = Host.parse(JSON.parse((await asked).stdout));
    if (host.version.localeCompare(oldest, 'en', { numeric: true }) < 0)
      throw new Error(`It is ${host.version}.`);
    return host;
  } catch (error) {
    throw new UsageError(
      `"${node}" is not Node.js ${oldest} or later for Windows. From WSL, run ` +
        '`winget.exe install OpenJS.NodeJS.LTS` and open a new shell, or set REPRISE_WINDOWS_NODE to node.exe.\n' +
        messageOf(error),
    );
  }
}

/** A path from the caller's shell. WSL shows drive C as /mnt/c; its own files lie on the drive that the agent starts in. */
export function pathOnWindows(path: string, directory: string): string {
  if (/^([a-z]:|\\)[\\/]/i.test(path)) return path;
  return resolve(directory, path).replace(/^\/mnt\/([a-z])(\/|$)/, '$1:/');
}

/** Starts the agent on the Windows desktop: this machine's own, or that of the host of a WSL shell. */
export async function launchOnWindows(
  { background }: WindowsTarget,
  shell: NodeJS.ProcessEnv,
): Promise<Launched> {
  const env = {
    ...shell,
    REPRISE_BACKGROUND: background ? '1' : '',
    // WSL hands a Windows program only the variables that are listed here.
    WSLENV: [shell.WSLENV, 'REPRISE_BACKGROUND'].filter(Boolean).join(':'),
  };
  if (process.platform === 'win32') return launchLocal(env);
  const node = shell.REPRISE_WINDOWS_NODE || 'node.exe';
  const { os, cpu, root } = await describeHost(node, env);
  const { folder } = await agentPackage({ os, cpu });
  return launchProcess(node, [win32.join(root, relative(packageRoot, folder), 'agent.mjs')], env);
}
