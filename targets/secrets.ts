import { secretMark } from '../artifacts-schema/trace.ts';

/** A copy of plain data in which no string under one of `keys` holds a secret. */
export function withoutSecrets<T>(data: T, secrets: string[], keys: string[]): T {
  const known = secrets.filter((secret) => secret !== '').toSorted((a, b) => b.length - a.length);
  if (known.length === 0) return data;
  const hidden = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(hidden);
    return typeof value === 'string'
      ? known.reduce((text, secret) => text.replaceAll(secret, secretMark), value)
      : value;
  };
  return JSON.parse(
    JSON.stringify(data, (key, value: unknown) => (keys.includes(key) ? hidden(value) : value)),
  ) as T;
}
