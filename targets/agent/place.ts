import { mkdirSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import type { Desktop } from '../desktop.ts';
import { sha256 } from '../wire/build.ts';
import { AuditLog } from './audit-log.ts';
import { audited } from './audited-desktop.ts';
import { openDesktop } from './open-desktop.ts';

/** A desktop, with all that the driven machine keeps about it. */
export type Place = { id: string; desktop: Desktop; folder: string; auditFolder: string; log: AuditLog };

// Not XDG_STATE_HOME or REPRISE_HOME: an SSH login and every home must find the same pause.
const userState = () =>
  process.platform === 'win32'
    ? join(homedir(), 'AppData', 'Local', 'reprise')
    : join(homedir(), '.local', 'state', 'reprise');

export async function openPlace(env: NodeJS.ProcessEnv): Promise<Place> {
  const desktop = await openDesktop(env);
  // A home folder may be mounted on several machines.
  const id = sha256(`${env.REPRISE_MACHINE_NAME || hostname()}\n${desktop.id}`).slice(0, 16);
  const folder = env.REPRISE_DESKTOP_STATE || join(userState(), 'desktops', id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const auditFolder = env.REPRISE_AUDIT_LOGS || join(folder, 'audit');
  const log = new AuditLog(auditFolder, desktop.id);
  return { id, desktop: audited(desktop, log), folder, auditFolder, log };
}
