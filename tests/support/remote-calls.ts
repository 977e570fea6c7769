import { readFrames, writeFrame } from '../../targets/wire/frames.ts';

/** Carries values between two processes with their functions, promises and abort signals, which go as references. */
export function openChannel(streams, root: () => unknown = () => {}) {
  const functions: ((...values) => unknown)[] = [root];
  const pending = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;
  let gone: Error | undefined;

  const mapped = (value, convert) =>
    Array.isArray(value)
      ? value.map(convert)
      : value && typeof value === 'object' && !ArrayBuffer.isView(value)
        ? Object.fromEntries(Object.entries(value).map(([key, member]) => [key, convert(member)]))
        : value;

  function pack(value) {
    if (typeof value === 'function') return { $function: functions.push(value) - 1 };
    if (typeof value?.then === 'function') return { $promise: pack(() => value) };
    if (!(value instanceof AbortSignal)) return mapped(value, pack);
    return {
      $signal: pack(
        new Promise((resolve) =>
          value.aborted ? resolve(0) : value.addEventListener('abort', () => resolve(0)),
        ),
      ),
    };
  }

  function unpack(value) {
    if (value?.$function !== undefined) return (...values) => call(value.$function, values);
    if (value?.$promise) return unpack(value.$promise)().catch(() => {});
    if (!value?.$signal) return mapped(value, unpack);
    const controller = new AbortController();
    void unpack(value.$signal).then(() => controller.abort());
    return controller.signal;
  }

  function call(target: number, values: unknown[]) {
    const answer = Promise.withResolvers<unknown>();
    pending.set(++lastId, answer);
    if (gone) answer.reject(gone);
    else writeFrame(streams.output, { id: lastId, target, values: pack(values) });
    // The caller of a listener or an undo does not wait for it.
    answer.promise.catch(() => {});
    return answer.promise;
  }

  async function receive({ id, target, values, result, error }) {
    if (target === undefined)
      return error ? pending.get(id).reject(new Error(error)) : pending.get(id).resolve(unpack(result));
    try {
      writeFrame(streams.output, { id, result: pack(await functions[target](...unpack(values))) });
    } catch (failure) {
      writeFrame(streams.output, { id, error: failure.message });
    }
  }

  const closed = readFrames(streams, (message) => void receive(message)).then(() => {
    gone = new Error('The other process has gone.');
    for (const { reject } of pending.values()) reject(gone);
  });
  return { closed, callRoot: (...values) => call(0, values) };
}
