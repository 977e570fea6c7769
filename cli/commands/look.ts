import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { callStack } from '../../workers/client/session.ts';
import { positiveInteger, targetOption } from '../options.ts';
import { type Report, reporting, table } from '../output.ts';

async function listWindows({ target }: { target: string }): Promise<Report> {
  const windows = await callStack('windows', { target });
  const rows = windows.map(({ id, application, kind, bounds: { x, y, width, height }, focused, title }) => [
    `${id}${focused ? ' *' : ''}`,
    application,
    kind,
    `${width}x${height} at ${x},${y}`,
    title,
  ]);
  const text =
    rows.length > 0
      ? table([['ID', 'APPLICATION', 'KIND', 'PLACE', 'TITLE'], ...rows])
      : 'No window is open.';
  return { json: { windows }, text };
}

async function capture(
  name: string,
  { target, monitor, maxEdge }: { target: string; monitor?: string; maxEdge?: number },
): Promise<Report> {
  const file = resolve(name);
  const { png, ...picture } = await callStack('capture', { target, monitor, maxEdge });
  await writeFile(file, png, { mode: 0o600 }).catch((error: unknown) => {
    throw new UsageError(
      `The picture cannot be saved (${messageOf(error)}). Name a file in a folder that you can write to.`,
    );
  });
  return { json: { file, ...picture }, text: `Saved ${file} (${picture.width}x${picture.height}).` };
}

export function addLookCommands(program: Command): void {
  program
    .command('windows')
    .description('list the windows of a desktop, topmost first')
    .addOption(targetOption())
    .action(reporting(listWindows));
  program
    .command('capture <file>')
    .description('save a picture of a desktop as a PNG')
    .addOption(targetOption())
    .option('--monitor <monitor>', 'only this monitor')
    .option('--max-edge <pixels>', 'shrink it until neither side is longer', positiveInteger)
    .action(reporting(capture));
}
