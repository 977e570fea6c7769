import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectAgent } from '../../targets/client/connect-agent.ts';
import { startSandbox, stopSandbox } from '../../targets/sandbox/sandbox.ts';
import { until } from '../../tests/support/until.ts';
import { startWine } from '../../tests/support/wine/prefix.ts';
import type { Figure } from './figure.ts';
import { roundTripFigure } from './round-trip.ts';

export default async function wineFigures(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  try {
    const env = { ...process.env, ...(await startSandbox(folder, { width: 1280, height: 800 })).env };
    await startWine(folder, env);
    spawn('wine', ['notepad'], { env, stdio: 'ignore' });
    const agent = await connectAgent({ kind: 'windows', background: false }, env);
    await until(async () => (await agent.call('windows', {})).some(({ focused }) => focused));
    return [await roundTripFigure('under Wine', agent)];
  } finally {
    // Wine's processes belong to the sandbox, and end with it.
    await stopSandbox(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}
