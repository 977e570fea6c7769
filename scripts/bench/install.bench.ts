import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { installation } from '../../workers/installation.ts';
import { launchChromium } from '../stage/chromium.ts';
import { withConsole } from '../stage/console.ts';
import type { Figure } from './figure.ts';

// Installs the package outside the checkout in both ways, and uses it there. Any failure ends the benchmark.

const run = promisify(execFile);

const program = `import { isSuccess, listPacks, type Outcome } from 'reprise';

const outcome: Outcome = 'verified';
// @ts-expect-error The declarations must be more than "any".
const notAnOutcome: Outcome = 'fine';
const names: string[] = (await listPacks()).map(({ name }) => name);
if (!isSuccess(outcome) || isSuccess(notAnOutcome) || !names.includes('demo-note')) process.exitCode = 1;
`;

async function reviewInConsole(url: string): Promise<void> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(url);
    await page.getByRole('link', { name: 'demo-note' }).click();
    await page.locator('.outline').first().waitFor();
  } finally {
    await browser.close();
  }
}

async function tryOut(name: string, source: string, folder: string): Promise<Figure[]> {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  writeFileSync(join(cwd, 'program.ts'), program);
  const options = { cwd, env: { ...process.env, REPRISE_HOME: join(cwd, 'home') } };
  const reprise = join(cwd, 'node_modules/.bin/reprise');
  async function timed(what: string, command: string, ...args: string[]): Promise<Figure> {
    const startedMs = performance.now();
    await run(command, args, options);
    return { name: `${name}: ${what}`, value: (performance.now() - startedMs) / 1000, unit: 's' };
  }
  const installed = await timed('install', 'npm', 'install', '--no-audit', '--no-fund', source);
  const shown = await timed('set-up and demo', reprise, 'demo').finally(() =>
    run(reprise, ['down'], options),
  );
  const tsc = join(installation, 'node_modules/typescript/bin/tsc');
  const strictly = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  await run(process.execPath, [tsc, ...strictly, 'program.ts'], options);
  await run(process.execPath, ['program.ts'], options);
  await withConsole(options, reviewInConsole, reprise);
  return [installed, shown];
}

export default async function install(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-install-'));
  try {
    const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', folder], {
      cwd: installation,
    });
    const archive = join(folder, stdout.trim());
    return [
      { name: 'size of the archive', value: statSync(archive).size / 2 ** 20, unit: 'MB' },
      ...(await tryOut('archive', archive, folder)),
      ...(await tryOut('git', `git+${pathToFileURL(installation).href}`, folder)),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
