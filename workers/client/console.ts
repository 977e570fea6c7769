import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { builtFile } from '../installation.ts';
import { readSettings } from '../settings.ts';

/** `url` holds the token. */
export type ServeConsole = (port: number) => Promise<{ url: string; close: () => void }>;

/** The console is a bundle of its own, so that it adds nothing to the start of other commands. */
export const startConsole: ServeConsole = async (port) => {
  readSettings();
  const { serveConsole } = (await import(pathToFileURL(builtFile('console.mjs')).href)) as {
    serveConsole: ServeConsole;
  };
  return serveConsole(port).catch((error: unknown) => {
    throw new UsageError(`The console cannot listen (${messageOf(error)}). Choose another --port, or none.`);
  });
};

const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** By way of a private file, since every user of the machine can read a command line. */
export async function openInBrowser(url: string): Promise<void> {
  const file = join(readSettings().home.stack, 'console.html');
  await writePrivateFile(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`);
  spawn(openers[process.platform] ?? 'xdg-open', [file], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

export const consoleAsset = (name: string): Promise<string> => readFile(builtFile(`console-${name}`), 'utf8');
