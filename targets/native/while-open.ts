import type { Desktop } from '../desktop.ts';

/** Makes every call of a backend reject once it is `lost`, as `Desktop` promises. */
export function whileOpen(desktop: Desktop): Desktop {
  let open = true;
  void desktop.lost.then(() => (open = false));

  function guarded<T extends object>(methods: T): T {
    const entries = Object.entries(methods).map(([name, member]: [string, unknown]) => [
      name,
      typeof member === 'function'
        ? (...values: unknown[]): unknown =>
            open ? member(...values) : Promise.reject(new Error('The desktop has gone.'))
        : member,
    ]);
    return Object.fromEntries(entries) as T;
  }

  return {
    ...guarded(desktop),
    input: guarded(desktop.input),
    accessibility: guarded(desktop.accessibility),
    onChange: (listener) => desktop.onChange(listener),
    close: async () => (open ? desktop.close() : undefined),
  };
}
