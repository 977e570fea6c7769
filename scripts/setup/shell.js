import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '../..');

/** A failure whose message says what to do, so that no stack trace is needed. */
export class SetupError extends Error {}

/** @param {string} text */
export const say = (text) => console.error(`setup: ${text}`);

/** @param {string} folder */
export function putOnPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/**
 * What a command prints, or nothing if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

/**
 * Its output goes to standard error, which leaves standard output to the task itself.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2] });
  if (status !== 0)
    throw new SetupError(`"${[program, ...args].join(' ')}" failed${error ? `: ${error.message}` : ''}.`);
}
