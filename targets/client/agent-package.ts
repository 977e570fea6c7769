import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Machine } from '../../artifacts-schema/ssh.ts';
import { buildOf, sha256 } from '../wire/build.ts';
import { agentBundle, packageRoot } from './launch.ts';

type Manifest = Partial<Record<'dependencies' | 'optionalDependencies', Record<string, string>>>;

const lockFile = join(packageRoot, 'dist', 'agent-lock.json');
const shelf = join(packageRoot, 'dist', 'agents');
const fetchMs = 300_000;
const nodeVersion = '22.24.0';

const addons = ['sharp', 'koffi', 'tesseract.js', '@tesseract.js-data/eng'];
const macAddons = ['@nut-tree-fork/nut-js'];

/** What the agent's bundle loads and does not hold. */
async function addonsFor({ os }: Machine): Promise<string[]> {
  const code = await readFile(agentBundle, 'utf8');
  return [...addons, ...(os === 'darwin' ? macAddons : [])].filter((name) => code.includes(`"${name}`));
}

/** Nearly half of the whole is OCR's builds for browsers and its larger model. */
export const isUsed = (path: string): boolean => !/\.wasm\.js$|eng[\\/]4\.0\.0([\\/]|$)/.test(path);

const manifestIn = async (folder: string) =>
  JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as Manifest;

/** Covers the agent's code and the version of each addon, and is the same for every machine. */
export const agentPackageHash = async (): Promise<Hash> =>
  sha256((await buildOf(agentBundle)) + (await readFile(lockFile, 'utf8')));

function isLikeThisMachine({ os, cpu, libc = 'glibc' }: Machine): boolean {
  const ownLibc = existsSync('/etc/alpine-release') ? 'musl' : 'glibc';
  return os === process.platform && cpu === process.arch && libc === ownLibc;
}

async function copyInstalled(names: string[], folder: string): Promise<void> {
  const wanted = new Set(names);
  for (const name of wanted) {
    const source = join(packageRoot, 'node_modules', name);
    // Builds for other machines are listed as optional, and not installed.
    if (!existsSync(source)) continue;
    await cp(source, join(folder, 'node_modules', name), {
      recursive: true,
      dereference: true,
      filter: isUsed,
    });
    const { dependencies, optionalDependencies } = await manifestIn(source);
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) wanted.add(needed);
  }
}

async function npmInstall(machine: Machine, folder: string): Promise<void> {
  const { os, cpu, libc = 'glibc' } = machine;
  const quietly = ['--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund', '--no-update-notifier'];
  const args = [
    'install',
    `--os=${os}`,
    `--cpu=${cpu}`,
    `--libc=${libc}`,
    '--force',
    '--prefer-offline',
    ...quietly,
  ];
  const options = { cwd: folder, timeout: fetchMs, shell: process.platform === 'win32' };
  await promisify(execFile)('npm', args, options).catch((error: unknown) => {
    throw new UsageError(
      `The agent's libraries for ${os} on ${cpu} could not be fetched. ` +
        `Check that npm can reach its registry from this machine.\n${messageOf(error)}`,
    );
  });
}

/** Our lock file goes along, so that npm takes the same versions and checks their hashes. */
async function fetchFor(machine: Machine, folder: string): Promise<void> {
  const ours = await manifestIn(packageRoot);
  const ranges = { ...ours.dependencies, ...ours.optionalDependencies };
  const dependencies = Object.fromEntries((await addonsFor(machine)).map((name) => [name, ranges[name]]));
  await writeFile(join(folder, 'package.json'), JSON.stringify({ dependencies }));
  await cp(lockFile, join(folder, 'package-lock.json'));
  await npmInstall(machine, folder);
}

/** A folder appears whole or not at all. */
async function makeOnce(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(shelf, { recursive: true });
  const draft = await mkdtemp(join(shelf, 'draft-'));
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    // Another process may have made the same package meanwhile.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

const assemble = (machine: Machine, folder: string) =>
  makeOnce(folder, async (draft) => {
    await cp(agentBundle, join(draft, 'agent.mjs'));
    if (isLikeThisMachine(machine)) await copyInstalled(await addonsFor(machine), draft);
    else await fetchFor(machine, draft);
  });

const nodeBuildFor = ({ os, cpu }: Machine) => `node-${os === 'win32' ? 'win' : os}-${cpu}`;

export const nodePackageName = (machine: Machine): string => `${nodeBuildFor(machine)}-${nodeVersion}`;

/** A local folder with Node's one program, for a machine that has none. */
export async function nodePackage(machine: Machine): Promise<string> {
  const [build, folder] = [nodeBuildFor(machine), join(shelf, nodePackageName(machine))];
  async function fetchInto(draft: string): Promise<void> {
    await writeFile(join(draft, 'package.json'), JSON.stringify({ dependencies: { [build]: nodeVersion } }));
    await npmInstall(machine, draft);
  }
  if (!existsSync(folder)) await makeOnce(folder, fetchInto);
  return join(folder, 'node_modules', build, 'bin');
}

/** A local folder with `agent.mjs` and the native addons that it needs on `machine`. Made once for each build. */
export async function agentPackage(machine: Machine): Promise<{ folder: string; hash: Hash }> {
  const hash = await agentPackageHash();
  const kind = `${machine.os}-${machine.cpu}-${machine.libc ?? 'any'}-`;
  const folder = join(shelf, kind + hash.slice(0, 16));
  if (existsSync(folder)) return { folder, hash };
  await mkdir(shelf, { recursive: true });
  const outdated = (await readdir(shelf)).map((name) => join(shelf, name)).filter((path) => path !== folder);
  for (const path of outdated)
    if (path.startsWith(join(shelf, kind))) await rm(path, { recursive: true, force: true });
  await assemble(machine, folder);
  return { folder, hash };
}
