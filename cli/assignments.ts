import { InvalidArgumentError } from 'commander';

export const collect = (item: string, items: string[] = []): string[] => [...items, item];

/** Collects the repeats of an option such as `--set name=value`. A value may hold `=`, or be empty. */
export function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  const name = text.slice(0, split).normalize();
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`"${name}" is given twice. Keep one.`);
  return { ...earlier, [name]: text.slice(split + 1) };
}
