import { type FarPreface, NearPreface } from '../../artifacts-schema/ssh.ts';
import { buildOf } from '../wire/build.ts';
import type { Streams } from '../wire/calls.ts';
import { preface, readPreface } from '../wire/preface.ts';
import { asInteractiveTask } from './interactive-task.ts';
import { findLoginSession } from './login-session.ts';
import { refuse, serveDesktop } from './serve-desktop.ts';
import { meetSessionAgent, relay } from './session-bridge.ts';

/** Finds the user's desktop from outside it, and gives the way to serve it. */
async function enterDesktop(
  { display }: NearPreface,
  streams: Streams,
  program: string,
): Promise<() => Promise<void>> {
  if (process.platform === 'win32') {
    const socket = await meetSessionAgent(asInteractiveTask(program));
    return () => relay(socket, streams);
  }
  if (process.platform === 'linux')
    Object.assign(process.env, findLoginSession(display ?? process.env.DISPLAY));
  return () => serveDesktop(streams, program);
}

export async function serveSsh(streams: Streams, program: string): Promise<void> {
  const installation = {
    build: await buildOf(program),
    os: process.platform,
    node: process.execPath,
    program,
  };
  streams.output.write(preface({ state: 'ready', ...installation } satisfies FarPreface));
  const wishes = NearPreface.safeParse(await readPreface(streams.input)).data;
  if (!wishes) return;
  await enterDesktop(wishes, streams, program).then(
    (serve) => serve(),
    (error: unknown) => refuse(streams, error),
  );
}
