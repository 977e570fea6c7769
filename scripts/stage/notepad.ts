import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Key } from '../../artifacts-schema/input.ts';
import type { Desktop } from '../../targets/desktop.ts';
import { Stage } from './stage.ts';

const glanceMs = 700;
const keystrokeMs = 15;

/** The Windows desktop itself, since Windows has no sandbox. Our input is not the agent's, so it passes for a person's. */
export class WindowsStage extends Stage {
  override readonly target = 'local';
  private person: Desktop | undefined;

  override async open(): Promise<void> {
    this.person = await (await import('../../targets/windows/desktop.ts')).openWindowsDesktop();
  }

  override async close(): Promise<void> {
    await this.person?.close();
  }

  override async press(...keys: Key[]): Promise<void> {
    for (const key of keys) await this.person?.input.key(key, true);
    for (const key of keys.toReversed()) await this.person?.input.key(key, false);
  }

  /** Only ever into the window that it is meant for: this is the user's own desktop. */
  async type(title: RegExp, text: string): Promise<void> {
    const { id } = await this.focused(title);
    await pause(glanceMs);
    await this.person?.input.type(text, async () => {
      await pause(keystrokeMs);
      if ((await this.person?.focusedWindow()) !== id)
        throw new Error('Another window took the focus from Notepad.');
    });
    await pause(glanceMs);
  }
}

/** Plays a person who types a note in an English Notepad and saves it in `folder`. Then compiles and confirms it. */
export async function teachNotepadNote(stage: WindowsStage, name: string, folder: string): Promise<void> {
  const [note, file] = ['Call the supplier about the late order', 'monday.txt'];
  const untitled = /^Untitled - Notepad$/;
  spawn('notepad.exe', { detached: true, stdio: 'ignore' }).unref();
  await stage.focused(untitled);
  await stage.record(
    [name, '--param', `note=${note}`, '--param', `file=${file}`, '--watch', folder],
    async () => {
      await stage.type(untitled, note);
      await stage.press('Control', 's');
      await stage.type(/^Save As$/i, join(folder, file));
      await stage.press('Enter');
      await stage.focused(/^monday.* - Notepad$/);
    },
  );
  await stage.json('compile', name);
  await stage.json('confirm', name);
}
