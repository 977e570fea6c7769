import { z } from 'zod';
import type { Launched } from '../launch.ts';
import type { ArenaTarget } from '../target.ts';
import { Unreachable } from '../unreachable.ts';
import { reachGuest } from './guest.ts';
import { installAgent } from './install.ts';
import { Mailbox } from './mailbox.ts';

export async function launchInArena(target: ArenaTarget): Promise<Launched> {
  const guest = await reachGuest(target);
  // Copies of one image share a host name, and would be taken for one desktop.
  const variables = { REPRISE_MACHINE_NAME: target.address };
  const folder = z.string().parse(await guest.call('start', await installAgent(guest), variables));
  const mailbox = new Mailbox(guest, folder);
  let complaint = '';
  const ended = mailbox.ended.then((reason) => void (complaint = reason));
  return {
    streams: mailbox.streams,
    peer: `the arena at ${target.address}`,
    end: () => mailbox.close().then(() => ended),
    failure: () =>
      new Unreachable(
        `The agent in the arena at ${target.address} ended before it answered. ${complaint}`.trim(),
      ),
  };
}
