import { once } from 'node:events';
import { createClient, type MessageBus } from 'dbus-native';

export type Call = { to: string; path: string; method: string; signature?: string; args?: unknown[] };

const connectDeadlineMs = 3000;

/** Other transports are not local, or run a program. */
function socketOf(address: string): string | undefined {
  const [, kind, name] = /unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  return name && `${kind === 'abstract' ? '\0' : ''}${decodeURIComponent(name)}`;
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

/** A D-Bus connection that is made when first needed, and again after it fails. */
export class Bus {
  readonly #addresses: () => AsyncIterable<string | undefined> | Iterable<string | undefined>;
  #connection?: Promise<MessageBus | undefined>;
  #isClosed = false;

  constructor(addresses: () => AsyncIterable<string | undefined> | Iterable<string | undefined>) {
    this.#addresses = addresses;
  }

  async #connect(): Promise<MessageBus | undefined> {
    for await (const address of this.#addresses()) {
      const socket = socketOf(address ?? '');
      if (!socket) continue;
      const bus = createClient({ socket, timeout: 0 });
      const { connection } = bus;
      connection.on('error', () => {});
      if (await within(connectDeadlineMs, once(connection, 'connect')).catch(() => undefined)) {
        connection.on('close', () => (this.#connection = undefined));
        return bus;
      }
      connection.end();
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
    const message = { destination: to, path, interface: owner, member, signature, body: args };
    // Its promises each capture a stack, which costs more than the call.
    return new Promise((resolve) =>
      bus.invoke(message, {}, (error, ...values) =>
        resolve(error ? undefined : ((values.length === 1 ? values[0] : values) as Reply)),
      ),
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    (await this.#connection)?.connection.end();
  }
}
