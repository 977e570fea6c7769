import type { Readable, Writable } from 'node:stream';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Call, Handlers, Operations } from '../../artifacts-schema/operations/operation.ts';
import { readFrames, writeFrame } from './frames.ts';

export type Streams = { input: Readable; output: Writable };

type ToServer = { id: number; name: string; request: unknown } | { id: number; cancel: true };
type ToCaller = { id: number } & (
  { event: unknown } | { reply: unknown } | { error: string; usage: boolean }
);

/** The stream closed before the reply, so whether the operation happened is unknown. */
export class ConnectionLost extends Error {
  override readonly name = 'ConnectionLost';
}

/** Answers calls, concurrently. When the input closes it aborts those still running, and resolves as they end. */
export async function serve<T extends Operations>(
  operations: T,
  handlers: Handlers<T>,
  streams: Streams,
): Promise<void> {
  const running = new Map<number, { controller: AbortController; answered: Promise<void> }>();
  const send = (message: ToCaller) => writeFrame(streams.output, message);

  async function answer(id: number, name: string, request: unknown, signal: AbortSignal): Promise<ToCaller> {
    try {
      const operation = Object.hasOwn(operations, name) ? operations[name] : undefined;
      const handler = (handlers as Handlers<Operations>)[name];
      if (!operation || !handler) throw new Error(`There is no operation "${name}".`);
      const emit = (event: unknown) => send({ id, event });
      return { id, reply: await handler(operation.request.parse(request), { signal, emit }) };
    } catch (error) {
      return { id, error: messageOf(error), usage: error instanceof UsageError };
    }
  }

  await readFrames<ToServer>(streams, (message) => {
    if ('cancel' in message) return running.get(message.id)?.controller.abort();
    const controller = new AbortController();
    const answered = answer(message.id, message.name, message.request, controller.signal)
      .then(send)
      .finally(() => running.delete(message.id));
    running.set(message.id, { controller, answered });
  });
  for (const { controller } of running.values()) controller.abort(new ConnectionLost('The caller has gone.'));
  await Promise.allSettled([...running.values()].map(({ answered }) => answered));
}

/** `peer` names the far end in messages. */
export function connect<T extends Operations>(
  streams: Streams,
  peer: string,
): { call: Call<T>; closed: Promise<void> } {
  type Pending = PromiseWithResolvers<unknown> & { onEvent?: (event: never) => void };
  const pending = new Map<number, Pending>();
  const lost = () => new ConnectionLost(`The connection to ${peer} closed.`);
  let lastId = 0;
  let open = true;

  const closed = readFrames<ToCaller>(streams, (message) => {
    const waiting = pending.get(message.id);
    if ('event' in message) waiting?.onEvent?.(message.event as never);
    else if ('error' in message) waiting?.reject(new (message.usage ? UsageError : Error)(message.error));
    else waiting?.resolve(message.reply);
  }).finally(() => {
    open = false;
    for (const { reject } of pending.values()) reject(lost());
  });

  const call: Call<T> = async (name, request, { signal, onEvent } = {}) => {
    if (!open) throw lost();
    signal?.throwIfAborted();
    const id = ++lastId;
    const waiting = { ...Promise.withResolvers<unknown>(), onEvent };
    const cancel = () => writeFrame(streams.output, { id, cancel: true } satisfies ToServer);
    pending.set(id, waiting);
    signal?.addEventListener('abort', cancel);
    try {
      writeFrame(streams.output, { id, name, request } satisfies ToServer);
      return (await waiting.promise) as never;
    } finally {
      pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  };
  return { call, closed };
}
