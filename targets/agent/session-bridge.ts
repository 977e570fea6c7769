import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Streams } from '../wire/calls.ts';
import { preface, readPreface } from '../wire/preface.ts';

// Windows OpenSSH starts programs outside the desktop, so a second agent is started inside it. That one listens:
// an administrator's SSH login is elevated, and a pipe made there would be closed to the desktop's programs.

/** Any user can see a pipe's name. The token is in a file that only ours can read. */
const Ticket = z.object({ pipe: z.string(), token: z.string() });

const meetingMs = 30_000;
const pollMs = 25;

/** Starts the agent in the user's session with the ticket's path, and gives what to do once it has been met. */
export type StartInSession = (ticket: string) => Promise<() => Promise<unknown>>;

async function dial(pipe: string, patienceMs: number): Promise<Socket> {
  for (const deadline = performance.now() + patienceMs; performance.now() < deadline; await delay(pollMs)) {
    const socket = createConnection({ path: pipe, allowHalfOpen: true });
    if (
      await once(socket, 'connect').then(
        () => true,
        () => false,
      )
    )
      return socket;
  }
  throw new UsageError(
    'The agent did not start on the desktop of the far machine. Log on there, at its screen or by Remote Desktop, ' +
      'as the user that SSH logs in as.',
  );
}

export async function meetSessionAgent(start: StartInSession, patienceMs = meetingMs): Promise<Socket> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
  const pipe = process.platform === 'win32' ? `\\\\.\\pipe\\reprise-${randomUUID()}` : join(folder, 'pipe');
  const [ticket, token] = [join(folder, 'ticket.json'), randomUUID()];
  try {
    writeFileSync(ticket, JSON.stringify({ pipe, token }), { mode: 0o600 });
    const cleanUp = await start(ticket);
    const socket = await dial(pipe, patienceMs).finally(cleanUp);
    socket.write(preface({ token }));
    return socket;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Carries bytes both ways until either end goes. */
export async function relay(socket: Socket, { input, output }: Streams): Promise<void> {
  const cut = () => socket.destroy();
  input.on('end', cut).on('close', cut).on('error', cut).pipe(socket, { end: false });
  output.on('error', cut);
  socket.on('end', cut).on('error', cut).pipe(output, { end: false });
  if (input.destroyed) cut();
  await new Promise((resolve) => socket.on('close', resolve));
}

/** In the session: waits for the one caller that has the ticket's token. */
export async function awaitBridge(ticket: string): Promise<Streams | undefined> {
  const { pipe, token } = Ticket.parse(JSON.parse(readFileSync(ticket, 'utf8')));
  const Proof = z.object({ token: z.literal(token) });
  const met = Promise.withResolvers<Socket | undefined>();
  const server = createServer((socket) => {
    void readPreface(socket).then((proof) =>
      Proof.safeParse(proof).success ? met.resolve(socket) : socket.destroy(),
    );
  });
  server.on('error', met.reject).listen(pipe);
  const overdue = setTimeout(() => met.resolve(undefined), meetingMs);
  const socket = await met.promise;
  clearTimeout(overdue);
  server.close();
  return socket && { input: socket, output: socket };
}
