import { randomUUID } from 'node:crypto';
import { sha256 } from '../../wire/build.ts';
import { agentPackage, agentPackageHash, nodePackage, nodePackageName } from '../agent-package.ts';
import { thriftyHeap } from '../launch.ts';
import { archiveOf } from '../ssh/archive.ts';
import { oldestNode } from '../ssh/far-scripts.ts';
import type { Guest } from './guest.ts';

/** Gives the folder's path in the VM. A reverted snapshot has lost it, and gets it again. */
async function ensure(guest: Guest, name: string, localFolder: () => Promise<string>): Promise<string> {
  const { shelf, installed } = guest.facts;
  const folder = guest.pathOf(shelf, name);
  if (installed.includes(name)) return folder;
  const [archive, upload] = [await archiveOf(await localFolder()), guest.pathOf(shelf, randomUUID())];
  await guest.server.upload(upload, archive);
  await guest.call('unpack', upload, sha256(archive), folder);
  return folder;
}

async function nodeIn(guest: Guest): Promise<string> {
  const { facts } = guest;
  const order = facts.node?.version.localeCompare(oldestNode.join('.'), 'en', { numeric: true }) ?? -1;
  if (facts.node && order >= 0) return facts.node.path;
  const folder = await ensure(guest, nodePackageName(facts), () => nodePackage(facts));
  return guest.pathOf(folder, guest.system === 'windows' ? 'node.exe' : 'node');
}

/** Puts this build of the agent in the VM, and Node if it has none, and gives the command that starts it. */
export async function installAgent(guest: Guest): Promise<string[]> {
  const { os, cpu } = guest.facts;
  const machine = { os, cpu, libc: os === 'linux' ? ('glibc' as const) : undefined };
  const name = [(await agentPackageHash()).slice(0, 16), os, cpu].join('-');
  const [node, folder] = await Promise.all([
    nodeIn(guest),
    ensure(guest, name, async () => (await agentPackage(machine)).folder),
  ]);
  return [node, ...thriftyHeap, guest.pathOf(folder, 'agent.mjs')];
}
