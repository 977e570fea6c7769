import { once } from 'node:events';
import type { Writable } from 'node:stream';
import dbus from 'dbus-next';

export type Call = { to: string; path: string; method: string; signature?: string; args?: unknown[] };

const connectDeadlineMs = 3000;

/** Given `socket=`, the library uses Node's own sockets and needs no native addon. Other transports are not local. */
function socketAddressOf(address: string): string | undefined {
  const [, kind, name] = /unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  return name && `unix:socket=${kind === 'abstract' ? '\0' : ''}${decodeURIComponent(name)}`;
}

export const toBusItself = (method: string, ...names: string[]): Call => ({
  to: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  method: `org.freedesktop.DBus.${method}`,
  signature: 's'.repeat(names.length),
  args: names,
});

/** `property` is qualified by its interface, as `method` is. */
export function propertyCall(to: string, path: string, property: string): Call {
  return {
    to,
    path,
    method: 'org.freedesktop.DBus.Properties.Get',
    signature: 'ss',
    args: splitMember(property),
  };
}

const splitMember = (name: string) => [
  name.slice(0, name.lastIndexOf('.')),
  name.slice(name.lastIndexOf('.') + 1),
];

/** Gives nothing once `ms` have passed. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => resolve(undefined), ms);
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** A look asks hundreds of questions at once. In one write they wake the bus once, and not for each. */
function holdUntilIdle(bus: dbus.MessageBus): void {
  const { stream } = Reflect.get(bus, '_connection') as { stream: Writable };
  if (stream.writableCorked > 0) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}

/** A D-Bus connection that is made when first needed, and again after it fails. */
export class Bus {
  readonly #addresses: () => AsyncIterable<string | undefined> | Iterable<string | undefined>;
  #connection?: Promise<dbus.MessageBus | undefined>;
  #isClosed = false;

  constructor(addresses: () => AsyncIterable<string | undefined> | Iterable<string | undefined>) {
    this.#addresses = addresses;
  }

  async #connect(): Promise<dbus.MessageBus | undefined> {
    for await (const address of this.#addresses()) {
      const busAddress = socketAddressOf(address ?? '');
      if (!busAddress) continue;
      const bus = dbus.sessionBus({ busAddress }).on('error', () => {});
      if (await within(connectDeadlineMs, once(bus, 'connect')).catch(() => undefined)) {
        return bus.on('error', () => void this.#disconnect());
      }
      bus.disconnect();
    }
    return undefined;
  }

  /**
   * The reply's values, with a lone one given bare. Nothing for an error or an absent bus. A peer that hangs never
   * answers, so the caller sets a deadline.
   */
  async call<Reply>({ to, path, method, signature, args }: Call): Promise<Reply | undefined> {
    const bus = this.#isClosed ? undefined : await (this.#connection ??= this.#connect());
    if (!bus) return (this.#connection = undefined);
    const [owner, member] = splitMember(method);
    const message = new dbus.Message({
      destination: to,
      path,
      interface: owner,
      member,
      signature,
      body: args,
    });
    holdUntilIdle(bus);
    const body = (await bus.call(message).catch(() => undefined))?.body;
    const reply = body?.length === 1 ? body[0] : body;
    return reply instanceof dbus.Variant ? reply.value : reply;
  }

  async #disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    (await connection)?.disconnect();
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#disconnect();
  }
}
