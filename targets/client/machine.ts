import type { WindowInfo } from '../../artifacts-schema/screen.ts';

/** With `shell`, the machine's own shell reads it. */
export type Command = { command: string | string[]; shell?: boolean };
export type Ran = { code: number; stdout: string; stderr: string };

/** Part of a title in any case, unless it is `strict` or names the application's class. */
export type WindowQuery = { name: string; strict: boolean; byClass: boolean };

export function fits(
  { title, application, kind }: WindowInfo,
  { name, strict, byClass }: WindowQuery,
): boolean {
  if (kind !== 'main' && kind !== 'dialog') return false;
  if (byClass)
    return name
      .toLowerCase()
      .split('.')
      .some((part) => application.includes(part));
  return strict ? title === name : title.toLowerCase().includes(name.toLowerCase());
}

/**
 * Where a task is set up and evaluated: a confined sandbox or a VM, never the user's own desktop.
 * Each method throws when the machine itself fails, so that such a failure is never taken for a score.
 */
export interface Machine {
  readonly kind: 'sandbox' | 'vm';
  readonly system: 'linux' | 'windows';
  /** The user's folder, which holds Desktop and Documents. */
  readonly home: string;
  /** What `{CLIENT_PASSWORD}` stands for. */
  readonly password: string;

  /** Takes away what the last task left, as far as this machine can. */
  clear(): Promise<void>;
  /** Waits for the command to end. A program that is not there gives code 127. */
  run(command: Command): Promise<Ran>;
  launch(command: Command): Promise<void>;
  /** Opens a file in its usual application. */
  open(path: string): Promise<void>;
  putFile(path: string, bytes: Uint8Array): Promise<void>;
  /** Nothing if there is no such file. */
  getFile(path: string): Promise<Uint8Array | undefined>;

  screenSize(): Promise<{ width: number; height: number }>;
  /** Says whether there was such a window. */
  activateWindow(window: WindowQuery): Promise<boolean>;
  closeWindow(window: WindowQuery): Promise<void>;
  activeWindowTitle(): Promise<string | undefined>;
}
