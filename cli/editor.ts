import { UsageError } from '../artifacts-schema/errors.ts';
import { output } from './output.ts';
import { exitCodeOf, startProgram } from './run-program.ts';

const onWindows = process.platform === 'win32';

export function chooseEditor(): string {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (editor) return editor;
  if (onWindows) return 'notepad';
  if (process.stdin.isTTY) return 'vi';
  throw new UsageError(
    'There is no editor to open. Set VISUAL or EDITOR. A pack can also go through "reprise export" and "reprise import".',
  );
}

/** The editor is a shell command, as it is for git. The file's name never becomes part of that command. */
export async function runEditor(editor: string, file: string): Promise<void> {
  const child = await startProgram([`${editor} ${onWindows ? '"%REPRISE_EDITED%"' : '"$REPRISE_EDITED"'}`], {
    shell: true,
    env: { ...process.env, REPRISE_EDITED: file },
    stdio: ['inherit', output.json ? process.stderr : 'inherit', 'inherit'],
  });
  const code = await exitCodeOf(child);
  if (code !== 0)
    throw new UsageError(`The editor (${editor}) exited with ${code}, so nothing was checked in.`);
}
