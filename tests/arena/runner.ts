import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Reprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';

export const familyTask = (family: string, variant: string) =>
  join(import.meta.dirname, '../../studies/families', family, `${family}-${variant}.json`);

/** A stand-in for a benchmark's checkout, with our agents installed by the real command. */
export async function installedRunner(
  reprise: Reprise,
  benchmark: 'osworld' | 'waa',
  python = '/usr/bin/python3',
) {
  const checkout = mkdtempSync(join(reprise.folder, benchmark));
  const folder = benchmark === 'waa' ? join(checkout, 'src/win-arena-container/client') : checkout;
  cpSync(join(import.meta.dirname, 'checkout'), folder, { recursive: true });
  if (benchmark === 'waa') mkdirSync(join(folder, 'desktop_env/envs'), { recursive: true });
  await reprise.ok(['arena', 'install', checkout]);
  return {
    folder,
    /** Gives the result tree. */
    async run(port: number, ...tasks: string[]) {
      const results = mkdtempSync(join(reprise.folder, 'results-'));
      const options = { cwd: folder, env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true' } };
      await promisify(execFile)(python, ['run_reprise.py', String(port), results, ...tasks], options);
      return results;
    },
  };
}

/** Gives the way to stop it. */
export async function startBridge(reprise: Reprise, ...options: string[]) {
  const { child, output, ended } = reprise.start(['arena', 'bridge', ...options]);
  await until(() => /^Listening/m.test(output.stderr) || child.exitCode !== null, 'the bridge', 120_000);
  if (child.exitCode !== null) throw new Error(output.stderr);
  return () => (child.kill('SIGINT'), ended);
}
