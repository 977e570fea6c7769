import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { reachGuest } from '../../targets/client/arena/guest.ts';
import { ArenaMachine } from '../../targets/client/arena/machine.ts';
import type { Machine } from '../../targets/client/machine.ts';
import type { ArenaTarget } from '../../targets/client/target.ts';
import type { Desktops } from './registry.ts';

/** A VM that has just been reverted has lost its agent, and the connection may not have noticed yet. */
export async function refreshArena(desktops: Desktops, target: string, caller: Caller): Promise<void> {
  const { call, closed } = await desktops.agent(target, caller);
  await call('hello', {}).catch(() => closed);
  await desktops.agent(target, caller);
}

export async function arenaMachineOf(
  desktops: Desktops,
  arena: ArenaTarget,
  target: string,
  caller: Caller,
): Promise<Machine> {
  await refreshArena(desktops, target, caller);
  const agent = () => desktops.agent(target, caller);
  const sight = {
    windows: async () => (await agent()).call('windows', {}),
    monitors: async () => (await agent()).call('monitors', {}),
  };
  return new ArenaMachine(await reachGuest(arena), sight, caller.environment.REPRISE_ARENA_PASSWORD);
}
