import ssh2 from 'ssh2';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { agentBundle } from '../launch.ts';
import type { Target } from '../target.ts';
import { quoteForSh } from './far-scripts.ts';
import { reachFarAgent } from './launch-ssh.ts';

type Installation = { os: string; node: string; program: string };

async function installationOn(target: Target, env: NodeJS.ProcessEnv): Promise<Installation> {
  if (target.kind === 'local') return { os: process.platform, node: process.execPath, program: agentBundle };
  if (target.kind !== 'ssh') {
    throw new UsageError(
      'A key is confined on a machine. Give --target ssh://…, or run this on that machine.',
    );
  }
  const { client, said } = await reachFarAgent(target, env);
  client.end();
  return said;
}

function entryFor(publicKey: string): string {
  const key = ssh2.utils.parseKey(publicKey);
  if (key instanceof Error || key.isPrivateKey()) {
    throw new UsageError('That is not an SSH public key. Name the file that ends in .pub.');
  }
  return `${key.type} ${key.getPublicSSH().toString('base64')} ${key.comment.split(/[\r\n]/)[0]}`.trim();
}

/** The line for `authorized_keys` with which a key can run the agent and nothing else. Installs the agent. */
export async function confiningLine(
  target: Target,
  env: NodeJS.ProcessEnv,
  publicKey: string,
): Promise<string> {
  const entry = entryFor(publicKey);
  const { os, node, program } = await installationOn(target, env);
  const quote = os === 'win32' ? (word: string) => `"${word}"` : quoteForSh;
  const command = `${quote(node)} ${quote(program)} ssh`;
  return `restrict,command="${command.replaceAll('"', '\\"')}" ${entry}`;
}
