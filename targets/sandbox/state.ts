import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { artifact, parseArtifact } from '../../artifacts-schema/artifact.ts';

const ProcessId = z.strictObject({ pid: z.number(), started: z.string() });

const SandboxState = artifact('sandbox', {
  /** Holds the sockets, whose paths must be short. Its random name also tells this start from any other. */
  runtime: z.string().regex(/^\/tmp\/reprise-desktop-\w+$/),
  env: z.record(z.string(), z.string()),
  /** Empty until all of them are ready. */
  services: z.array(ProcessId),
  viewer: z.strictObject({ process: ProcessId, port: z.number() }).optional(),
});
export type SandboxState = z.infer<typeof SandboxState>;

const stateFile = (folder: string) => join(folder, 'sandbox.json');

export async function readState(folder: string): Promise<SandboxState | undefined> {
  const file = stateFile(folder);
  const text = await readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  });
  return text === undefined ? undefined : parseArtifact(SandboxState, JSON.parse(text), file);
}

export async function writeState(folder: string, state: SandboxState): Promise<void> {
  const draft = `${stateFile(folder)}.new`;
  await writeFile(draft, JSON.stringify(state, null, 2), { mode: 0o600, flush: true });
  await rename(draft, stateFile(folder));
}

export const removeState = (folder: string): Promise<void> => rm(stateFile(folder), { force: true });

/** The lock belongs to our open file and not to `flock`, so it lasts until we close that or die. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = await open(join(folder, 'lock'), 'w', 0o600);
  try {
    const [code] = await once(
      spawn('flock', ['3'], { stdio: ['ignore', 'ignore', 'ignore', file.fd] }),
      'exit',
    );
    if (code !== 0) throw new Error(`Could not lock ${folder}.`);
    return await work();
  } finally {
    await file.close();
  }
}
