import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { installation } from '../../workers/installation.ts';

export async function withConsole<T>(
  { env }: { env: NodeJS.ProcessEnv },
  visit: (url: string) => Promise<T>,
  bin = join(installation, 'bin/reprise'),
): Promise<T> {
  const served = spawn(bin, ['console', '--no-open'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const url of createInterface(served.stdout)) return visit(url).finally(() => served.kill());
  throw new Error('The console did not start.');
}
