import { readFile } from 'node:fs/promises';
import { join, posix, win32 } from 'node:path';
import { z } from 'zod';
import { Machine } from '../../../artifacts-schema/ssh.ts';
import { packageRoot } from '../launch.ts';
import type { ArenaTarget } from '../target.ts';
import { ArenaServer } from './server.ts';

const Facts = Machine.extend({
  home: z.string(),
  /** The folder that holds what we install, and the names in it. */
  shelf: z.string(),
  installed: z.array(z.string()),
  node: z.object({ path: z.string(), version: z.string() }).nullable(),
});

export type Guest = Awaited<ReturnType<typeof reachGuest>>;

/** An arena's VM, and the way to call the functions of `guest.py` in it. */
export async function reachGuest(target: ArenaTarget) {
  const server = new ArenaServer(target);
  const system = await server.system();
  const source = await readFile(join(packageRoot, 'dist', 'arena-guest.py'), 'utf8');
  const python = [system === 'windows' ? 'python' : 'python3', '-c', 'import sys;exec(sys.argv[1])', source];

  async function call(operation: string, ...args: unknown[]): Promise<unknown> {
    const command = [...python, operation, JSON.stringify(args)];
    const { code, stdout, stderr } = await server.execute({ command });
    if (code === 0) return JSON.parse(stdout);
    throw new Error(
      `The VM at ${server.address} failed at "${operation}": ${stderr.trim().split('\n').at(-1)}`,
    );
  }

  const pathOf = (...parts: string[]) => (system === 'windows' ? win32 : posix).join(...parts);
  return { server, system, call, pathOf, facts: Facts.parse(await call('describe')) };
}
