import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSandbox } from '../../artifacts-schema/default-sandbox.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Home } from '../home.ts';

/** The name in `sandbox` or `sandbox:NAME`, and nothing for any other target. */
export function sandboxNamedBy(target: string): string | undefined {
  return target === 'sandbox' ? defaultSandbox : /^sandbox:(.*)$/s.exec(target)?.[1];
}

export function sandboxFolder(home: Home, name: string): string {
  if (/^[a-z\d][a-z\d_-]{0,31}$/.test(name)) return join(home.sandboxes, name);
  throw new UsageError(`"${name}" cannot name a sandbox. Use up to 32 lower-case letters, digits, _ or -.`);
}

export const sandboxNames = (home: Home): string[] =>
  existsSync(home.sandboxes) ? readdirSync(home.sandboxes) : [];
