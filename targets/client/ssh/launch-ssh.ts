import type { Client } from 'ssh2';
import type { NearPreface } from '../../../artifacts-schema/ssh.ts';
import { preface } from '../../wire/preface.ts';
import type { Launched } from '../launch.ts';
import type { SshTarget } from '../target.ts';
import { Unreachable } from '../unreachable.ts';
import { resolveSshConfig } from './config.ts';
import { type FarAgent, startFarAgent } from './far-agent.ts';
import { logIn } from './login.ts';

const graceMs = 2000;

export async function reachFarAgent(
  target: SshTarget,
  env: NodeJS.ProcessEnv,
): Promise<FarAgent & { client: Client }> {
  const client = await logIn(await resolveSshConfig(target, env), env);
  let cut = false;
  client.on('close', () => (cut = true));
  try {
    return { client, ...(await startFarAgent(client, target)) };
  } catch (error) {
    client.destroy();
    // Silence from a cut connection must not be taken for a machine that has no Node.
    throw cut
      ? new Unreachable(`The connection to ${target.host} closed while its agent was starting. Try again.`)
      : error;
  }
}

export async function launchOverSsh(target: SshTarget, env: NodeJS.ProcessEnv): Promise<Launched> {
  const { client, channel, complaint } = await reachFarAgent(target, env);
  const gone = new Promise<void>((resolve) => {
    channel.on('close', resolve);
    client.on('close', resolve);
  });
  channel.write(preface({ display: target.display } satisfies NearPreface));
  return {
    streams: { input: channel, output: channel },
    peer: target.host,
    async end() {
      channel.end();
      const overdue = setTimeout(() => client.destroy(), graceMs);
      await gone;
      clearTimeout(overdue);
      client.end();
    },
    failure: () =>
      new Unreachable(`The agent on ${target.host} ended before it answered. ${complaint()}`.trim()),
  };
}
