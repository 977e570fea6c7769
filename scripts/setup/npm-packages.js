import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, say, SetupError } from './shell.js';

/** @param {string} path */
const readJson = (path) =>
  existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : {};

function missingPackages() {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson('package-lock.json').packages;
  return Object.entries(locked)
    .filter(
      ([path, { version, optional }]) =>
        path && !optional && readJson(`${path}/package.json`).version !== version,
    )
    .map(([path]) => path);
}

/** @param {string} node */
export function ensureNpmPackages(node) {
  const missing = missingPackages();
  if (missing.length === 0) return;
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new SetupError(
      `${missing[0]} is missing or out of date, and node_modules is a link. Run "npm ci" where it leads.`,
    );
  }
  say('installing the npm packages');
  // Every native addon comes prebuilt, so no package's install script is needed.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--include=optional', '--loglevel=error'];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(node, [npm, ...args]);
  else run('npm', args);
}
