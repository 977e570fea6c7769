import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installFromCondaForge, toolFolder } from './conda.js';
import { ask, putOnPath, run, say, SetupError } from './shell.js';

const version = '1.7.0';
const folder = join(toolFolder('temporal'), 'bin');

// A CLI that does not know this flag is too old for the embedded stack.
const isUsable = () => ask('temporal', ['--disable-config-file', '--version']) !== undefined;

async function download() {
  const platform = process.platform === 'win32' ? 'windows' : process.platform;
  const url = `https://temporal.download/cli/archive/v${version}?platform=${platform}&arch=${process.arch === 'x64' ? 'amd64' : process.arch}`;
  say(`downloading the Temporal CLI from ${url}`);
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) return;
  const archive = join(folder, 'archive');
  mkdirSync(folder, { recursive: true });
  writeFileSync(archive, Buffer.from(await response.arrayBuffer()));
  // For Windows it is a zip, which its own tar reads and the one that comes with Git does not.
  run(process.platform === 'win32' ? join(process.env.SystemRoot ?? '', 'System32', 'tar') : 'tar', [
    '-xf',
    archive,
    '-C',
    folder,
  ]);
  rmSync(archive);
}

function installWithConda() {
  try {
    return installFromCondaForge('temporal', `temporalio-cli=${version}`);
  } catch (error) {
    // conda-forge has no build for some platforms.
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    return false;
  }
}

export async function ensureTemporal() {
  putOnPath(folder);
  if (isUsable()) return;
  // On Windows, conda chooses another folder than the stack looks in.
  if (process.platform === 'win32' || !installWithConda()) await download();
  if (!isUsable()) {
    throw new SetupError(
      `The Temporal CLI could not be installed. Put version ${version} or later on PATH as "temporal", or install micromamba.`,
    );
  }
}
