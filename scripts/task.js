// Every npm script starts here. This file and `setup/` are plain JavaScript, because they must run on Node 20
// before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureNode } from './setup/node.js';
import { ensureNpmPackages } from './setup/npm-packages.js';
import { root, say, SetupError } from './setup/shell.js';
import { desktopPackages, ensureSystemPackages, testPackages } from './setup/system-packages.js';
import { ensureTemporal } from './setup/temporal.js';
import { ensureSeaweed } from './setup/test-tools.js';
import { ensureWine } from './setup/wine.js';

const build = ['--no-deprecation', 'scripts/build/main.ts'];
// An installed package comes built, and npm has installed what it depends on.
const isCheckout = existsSync(join(root, 'scripts/build'));
const quietly = '--disable-warning=ExperimentalWarning';
const tsc = 'node_modules/typescript/bin/tsc';
const sourceFolders = ['artifacts-schema', 'targets', 'activities', 'workflows', 'workers', 'cli', 'console'];

/** @param {boolean} desktopRequired */
async function forProduct(desktopRequired) {
  await ensureTemporal();
  ensureSystemPackages(desktopPackages, desktopRequired);
}

async function forTests() {
  await ensureTemporal();
  ensureSystemPackages([...desktopPackages, ...testPackages], true);
  // Elsewhere only the contract suite can run, and it needs neither.
  if (process.platform !== 'linux') return;
  ensureSeaweed();
  ensureWine();
}

/**
 * What each task needs beyond Node and the npm packages, and Node's arguments for each of its steps.
 * @type {Record<string, { prepare?: () => Promise<void>, steps: string[][] }>}
 */
const tasks = {
  setup: { prepare: () => forProduct(false), steps: [build] },
  build: { steps: [build] },
  package: {
    steps: [build, ['node_modules/typescript/bin/tsc', '--project', 'scripts/build/api-types.json']],
  },
  demo: { prepare: () => forProduct(true), steps: [build, [quietly, 'dist/demo.mjs']] },
  bench: { prepare: forTests, steps: [build, [quietly, 'scripts/bench/main.ts']] },
  test: {
    prepare: forTests,
    steps: [[quietly, '--experimental-vm-modules', 'node_modules/jest/bin/jest.js']],
  },
  lint: {
    steps: [
      ['node_modules/oxlint/bin/oxlint', '--type-aware', '--deny-warnings'],
      ['node_modules/prettier/bin/prettier.cjs', '--check', '.'],
    ],
  },
  types: { steps: [[tsc, '--project', 'console/page'], [tsc]] },
  imports: { steps: [['node_modules/dependency-cruiser/bin/dependency-cruiser.mjs', ...sourceFolders]] },
};

/**
 * @param {string} name
 * @param {string[]} extra for the last step
 */
async function perform(name, extra) {
  const task = tasks[name];
  if (!task) throw new SetupError(`There is no task "${name}".`);
  const node = ensureNode();
  if (isCheckout) ensureNpmPackages(node);
  await task.prepare?.();
  for (const step of task.steps.filter((each) => isCheckout || each !== build)) {
    const args = step === task.steps.at(-1) ? [...step, ...extra] : step;
    const { status } = spawnSync(node, args, { cwd: root, stdio: 'inherit' });
    if (status !== 0) return status ?? 1;
  }
  if (name === 'setup') say(`ready. Try "${isCheckout ? 'bin/' : ''}reprise doctor".`);
  return 0;
}

try {
  process.exitCode = await perform(process.argv[2] ?? '', process.argv.slice(3));
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  say(error.message);
  process.exitCode = 1;
}
