import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Stage } from './stage.ts';

/** Opens an empty Mousepad, and returns a way to close it. */
export async function openMousepad(stage: Stage): Promise<() => Promise<void>> {
  const child = spawn('mousepad', ['--disable-server'], { env: stage.desktopEnv, stdio: 'ignore' });
  const exited = once(child, 'exit');
  await stage.focused(/^Untitled.*Mousepad$/);
  return async () => {
    child.kill('SIGKILL');
    await exited;
  };
}

const glanceMs = 500;

/** Plays a person who types a note and saves it in `folder`, through the real recorder. Then compiles and confirms it. */
export async function teachNote(stage: Stage, name: string, folder: string): Promise<void> {
  const [note, file] = ['Call the supplier about the late order', 'monday.txt'];
  const close = await openMousepad(stage);
  await stage.record(
    [name, '--param', `note=${note}`, '--param', `file=${file}`, '--watch', folder],
    async () => {
      await stage.xdotool('type', note);
      await stage.xdotool('key', 'ctrl+shift+s');
      const { bounds } = await stage.focused(/^Save As/);
      await pause(glanceMs);
      await stage.xdotool('type', join(folder, file));
      await pause(glanceMs);
      await stage.xdotool(
        'mousemove',
        bounds.x + bounds.width - 45,
        bounds.y + bounds.height - 22,
        'click',
        1,
      );
      await stage.focused(/monday\.txt - Mousepad$/);
    },
  );
  await close();
  await stage.json('compile', name);
  await stage.json('confirm', name);
}
