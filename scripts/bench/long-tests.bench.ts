import { spawnSync } from 'node:child_process';
import { installation } from '../../workers/installation.ts';
import type { Figure } from './figure.ts';

/** The tests named `*.long.ts`, which would take `npm test` past the time that CI has. */
export default async function measure(): Promise<Figure[]> {
  const jest = ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js', '--testMatch', '**/*.long.ts'];
  const startedMs = performance.now();
  const { status } = spawnSync(process.execPath, jest, { cwd: installation, stdio: ['ignore', 2, 2] });
  const value = (performance.now() - startedMs) / 1000;
  return [{ name: 'the long tests', value, unit: 's', goal: 'all pass', met: status === 0 }];
}
