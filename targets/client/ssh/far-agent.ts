import { text } from 'node:stream/consumers';
import type { Client, ClientChannel } from 'ssh2';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { FarPreface, type Machine } from '../../../artifacts-schema/ssh.ts';
import { buildOf, sha256 } from '../../wire/build.ts';
import { readPreface } from '../../wire/preface.ts';
import { agentPackage, agentPackageHash } from '../agent-package.ts';
import { agentBundle, tailOf } from '../launch.ts';
import type { SshTarget } from '../target.ts';
import { Unreachable } from '../unreachable.ts';
import { archiveOf } from './archive.ts';
import {
  findNodeScript,
  installScript,
  nodeCommand,
  oldestNode,
  quoteForSh,
  startScript,
} from './far-scripts.ts';

type Attempt = { channel: ClientChannel; complaint: () => string; said: FarPreface | undefined };
export type FarAgent = Attempt & { said: Extract<FarPreface, { state: 'ready' }> };

const answerMs = 60_000;

function exec(client: Client, command: string): Promise<ClientChannel> {
  return new Promise<ClientChannel>((resolve, reject) => {
    client.exec(command, (error, channel) => (error ? reject(error) : resolve(channel)));
  }).catch((error: Error) => {
    throw new Unreachable(`The SSH server did not run a command: ${error.message}. Try again.`);
  });
}

async function attempt(client: Client, command: string, input?: Buffer): Promise<Attempt> {
  const channel = await exec(client, command);
  const complaint = tailOf(channel.stderr);
  if (input) channel.end(input);
  // An upload takes as long as the network needs; the keepalive notices a dead one.
  const overdue = input ? undefined : setTimeout(() => client.destroy(), answerMs);
  const said = FarPreface.safeParse(await readPreface(channel)).data;
  clearTimeout(overdue);
  // The server allows few channels at once, and one closes only when it has been read to its end.
  if (said?.state !== 'ready') channel.end().resume();
  return { channel, complaint, said };
}

async function findNode(client: Client): Promise<string | undefined> {
  const channel = await exec(client, 'sh');
  channel.stderr.resume();
  channel.end(findNodeScript());
  const overdue = setTimeout(() => client.destroy(), answerMs);
  const output = await text(channel).finally(() => clearTimeout(overdue));
  const path = /^node=(.+)$/m.exec(output)?.[1];
  return path && quoteForSh(path);
}

function lacksNode(host: string, { said, complaint }: Attempt): UsageError {
  const found = said?.state === 'old-node' ? `has Node ${said.version}` : 'did not start Node';
  return new UsageError(
    `${host} ${found}, and the agent needs ${oldestNode.join('.')} or later. Install it there from nodejs.org ` +
      '(Windows: winget install OpenJS.NodeJS.LTS; macOS: brew install node; Linux: nvm install 22), ' +
      `or give its path in the target as ?node=PATH.\n${complaint()}`.trim(),
  );
}

async function install(client: Client, host: string, node: string, machine: Machine): Promise<void> {
  const { folder, hash } = await agentPackage(machine);
  const archive = await archiveOf(folder);
  const { said, complaint } = await attempt(
    client,
    nodeCommand(node, installScript(hash, sha256(archive))),
    archive,
  );
  if (said?.state === 'installed') return;
  throw new UsageError(
    `The agent could not be installed on ${host}. Check its home folder's space.\n${complaint()}`,
  );
}

const wrongBuild = (host: string, program: string) =>
  new UsageError(
    `${host} ran another build of the agent, ${program}. If the key is confined to that, run "reprise confine" ` +
      'with an ordinary key and replace its line in authorized_keys. Otherwise delete that file.',
  );

/** Starts this build of the agent on a host, first installing it if it is not there. */
export async function startFarAgent(client: Client, { host, node: named }: SshTarget): Promise<FarAgent> {
  const script = startScript(await agentPackageHash());
  let node = named ?? 'node';
  const start = () => attempt(client, nodeCommand(node, script));
  const hasNode = ({ said }: Attempt) => said !== undefined && said.state !== 'old-node';

  let last = await start();
  const found = hasNode(last) || named ? undefined : await findNode(client);
  if (found) {
    node = found;
    last = await start();
  }
  if (!hasNode(last)) throw lacksNode(host, last);
  if (last.said?.state === 'absent') {
    await install(client, host, node, last.said);
    last = await start();
  }
  const { said, complaint } = last;
  if (said?.state !== 'ready') throw new Error(`The agent on ${host} did not start: ${complaint()}`);
  if (said.build !== (await buildOf(agentBundle))) throw wrongBuild(host, said.program);
  return { ...last, said };
}
