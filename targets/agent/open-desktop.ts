import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Desktop } from '../desktop.ts';

type Backend = (env: NodeJS.ProcessEnv) => Promise<Desktop>;

// Each is imported only where it runs, since the others' native libraries are absent there.
const backends: Partial<Record<NodeJS.Platform, Backend>> = {
  linux: async (env) => (await import('../x11/desktop.ts')).openX11Desktop(env),
  darwin: async () => (await import('../macos/desktop.ts')).openMacDesktop(),
  win32: async (env) =>
    (await import('../windows/desktop.ts')).openWindowsDesktop({
      background: Boolean(env.REPRISE_BACKGROUND),
    }),
};

export function openDesktop(env: NodeJS.ProcessEnv): Promise<Desktop> {
  const backend = backends[process.platform];
  if (backend) return backend(env);
  throw new UsageError(`Reprise cannot drive a ${process.platform} desktop. Use Linux, Windows or macOS.`);
}
