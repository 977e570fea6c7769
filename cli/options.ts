import { InvalidArgumentError, Option } from 'commander';

export const targetOption = (): Option =>
  new Option(
    '--target <target>',
    'local, sandbox[:NAME], ssh://user@host[:port], arena://host[:port] or worker:NAME',
  ).default('local');

export function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above zero.');
}

export function webAddress(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text;
  throw new InvalidArgumentError('Give an address that starts with https:// or http://.');
}
