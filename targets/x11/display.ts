import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import x11, { type Display } from 'x11';
import findCookie from 'x11/lib/auth.js';
import fdpass from 'x11/lib/fdpass.js';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';

export type Environment = Record<string, string | undefined>;

export const offerSandbox = 'use `--target sandbox` for a private desktop';
const firstTcpPort = 6000;
const greetingDeadlineMs = 20_000;

export function addressOf({ DISPLAY }: Environment) {
  if (!DISPLAY) {
    throw new UsageError(
      `There is no display: DISPLAY is not set. Run this in a desktop session, or ${offerSandbox}.`,
    );
  }
  try {
    const { host, displayNum, screenNum } = x11.parseDisplay(DISPLAY);
    return { host: host === 'unix' ? '' : host, number: displayNum, screen: Number(screenNum) };
  } catch {
    throw new UsageError(
      `DISPLAY is "${DISPLAY}", which names no display. Set it to one such as :0, or ${offerSandbox}.`,
    );
  }
}

/** The library takes the file's name from this process's environment, and does so before it returns. */
function cookieFor(env: Environment): Promise<{ name: string; data: string }> {
  const { promise, resolve, reject } = Promise.withResolvers<{ name: string; data: string }>();
  const own = process.env.XAUTHORITY;
  process.env.XAUTHORITY = env.XAUTHORITY || join(env.HOME ?? homedir(), '.Xauthority');
  findCookie(addressOf(env).number, hostname(), undefined, (error, cookie) =>
    error ? reject(error) : resolve({ name: cookie.authName, data: cookie.authData }),
  );
  if (own === undefined) delete process.env.XAUTHORITY;
  else process.env.XAUTHORITY = own;
  return promise;
}

/** We make the socket, since the library would try TCP when a local display is missing. */
function socketTo(env: Environment): Socket {
  const { host, number } = addressOf(env);
  if (host) return connect({ host, port: firstTcpPort + Number(number), noDelay: true });
  const path = `/tmp/.X11-unix/X${number}`;
  return fdpass.connect(path) ?? connect(path);
}

async function greet(env: Environment, stream: Socket): Promise<Display> {
  const [auth] = await Promise.all([cookieFor(env), once(stream, 'connect')]);
  return new Promise((resolve, reject) => {
    const options = { display: env.DISPLAY ?? '', stream, auth, disableBigRequests: true } as const;
    const client = x11.createClient(options, (error, display) => (error ? reject(error) : resolve(display)));
    // This stays on, as later errors are those of commands about windows that have just gone.
    client.on('error', reject);
  });
}

export async function openDisplay(env: Environment): Promise<{ display: Display; socket: Socket }> {
  const socket = socketTo(env);
  const deadline = setTimeout(() => socket.destroy(new Error('it does not answer')), greetingDeadlineMs);
  try {
    return { display: await greet(env, socket), socket };
  } catch (error) {
    socket.destroy();
    throw new UsageError(
      `Cannot open display ${env.DISPLAY} (${messageOf(error).trim()}). Check DISPLAY and XAUTHORITY, or ${offerSandbox}.`,
    );
  } finally {
    clearTimeout(deadline);
  }
}
