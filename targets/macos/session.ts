import { execFile, spawn } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Obstacle } from '../../artifacts-schema/interruption.ts';
import type { LaunchCommand } from '../../artifacts-schema/screen.ts';
import type { Undo } from '../desktop.ts';
import { flagIn, owning } from './core-foundation.ts';
import { quartz } from './quartz.ts';

/** A locked Mac gives plausible pictures and discards input without a word. */
export const sessionObstacle = (): Obstacle | undefined =>
  owning(quartz.CGSessionCopyCurrentDictionary(), (session) => {
    if (!session || !flagIn(session, 'kCGSSessionOnConsoleKey'))
      return {
        kind: 'disconnected',
        message: "This user's desktop is not on the Mac's screen. Log in there.",
      };
    if (flagIn(session, 'CGSSessionScreenIsLocked'))
      return { kind: 'locked', message: 'The screen is locked. Unlock it.' };
    return undefined;
  });

/** Without them macOS shows us only the wallpaper, and drops our input. */
export function requirePermissions(): void {
  const missing = [
    ...(quartz.AXIsProcessTrusted() ? [] : ['Accessibility']),
    ...(quartz.CGPreflightScreenCaptureAccess() || quartz.CGRequestScreenCaptureAccess()
      ? []
      : ['Screen Recording']),
  ];
  if (missing.length === 0) return;
  throw new UsageError(
    sessionObstacle()?.message ??
      `macOS has not allowed ${missing.join(' and ')}. Allow it for your terminal in System Settings, ` +
        'under Privacy & Security, then run `reprise down` and try again.',
  );
}

export function claimDesktop(): Undo | undefined {
  const exclusiveLock = 0x20;
  const { O_CREAT, O_NONBLOCK, O_RDWR } = constants;
  try {
    let file: number | undefined = openSync(
      join(homedir(), 'Library', 'Application Support', 'reprise.lock'),
      O_CREAT | O_RDWR | O_NONBLOCK | exclusiveLock,
      0o600,
    );
    return () => {
      if (file !== undefined) closeSync(file);
      file = undefined;
    };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
    throw error;
  }
}

export function keepAwake(): Undo {
  const waker = spawn('/usr/bin/caffeinate', ['-d', '-i', '-w', String(process.pid)], { stdio: 'ignore' });
  return () => waker.kill();
}

const outputOf = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { env: { LANG: 'en_US.UTF-8' }, maxBuffer: 2 ** 26 })).stdout;

export const readClipboard = async (): Promise<string | undefined> =>
  (await outputOf('/usr/bin/pbpaste')) || undefined;

/** Only the program: a Mac application is told of its documents after it has started. */
export async function launchCommandOf(pid: number | undefined): Promise<LaunchCommand | undefined> {
  const program = await outputOf('/bin/ps', '-o', 'comm=', '-p', String(pid)).catch(() => '');
  return program ? { command: [program.trim()] } : undefined;
}
