import { resolve } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { shortHash } from '../../artifacts-schema/pack-index.ts';
import type { Revision } from '../../workers/client/packs.ts';
import { output, type Report, reporting } from '../output.ts';
import { exitCodeOf, startProgram } from '../run-program.ts';

// Loaded late: the YAML library would slow every other command.
const packFolders = () => import('../../workers/client/pack-folders.ts');

const onWindows = process.platform === 'win32';

function checkedIn({ pack: { name }, revision, status }: Revision): Report {
  const next =
    status === 'draft'
      ? `Review it with "reprise show ${name}", then run "reprise confirm ${name}".`
      : 'It is the confirmed one.';
  return {
    json: { name, revision, status },
    text: `${name} has the ${status === 'draft' ? 'draft' : 'revision'} ${shortHash(revision)}. ${next}`,
  };
}

function chooseEditor(): string {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (editor) return editor;
  if (onWindows) return 'notepad';
  if (process.stdin.isTTY) return 'vi';
  throw new UsageError(
    'There is no editor to open. Set VISUAL or EDITOR, or use "reprise export" and "reprise import".',
  );
}

/** The editor is a shell command, as it is for git. The file's name never becomes part of that command. */
async function runEditor(editor: string, file: string): Promise<void> {
  const child = await startProgram([`${editor} ${onWindows ? '"%REPRISE_EDITED%"' : '"$REPRISE_EDITED"'}`], {
    shell: true,
    env: { ...process.env, REPRISE_EDITED: file },
    stdio: ['inherit', output.json ? process.stderr : 'inherit', 'inherit'],
  });
  const code = await exitCodeOf(child);
  if (code !== 0)
    throw new UsageError(`The editor (${editor}) exited with ${code}, so nothing was checked in.`);
}

async function edit(name: string): Promise<Report> {
  const editor = chooseEditor();
  const { changed, ...edited } = await (
    await packFolders()
  ).editPack(name, (file) => runEditor(editor, file));
  const { json, text } = checkedIn(edited);
  return { json: { ...json, changed }, text: changed ? text : 'Nothing was changed.' };
}

async function exportTo(
  name: string,
  folder: string,
  options: { revision?: string; force?: boolean },
): Promise<Report> {
  const json = await (await packFolders()).exportPack(name, resolve(folder), options);
  return {
    json,
    text: `Wrote the ${json.status} revision ${shortHash(json.revision)} of ${json.name} to ${json.folder}.`,
  };
}

const importFrom = async (folder: string, { name }: { name?: string }): Promise<Report> =>
  checkedIn(await (await packFolders()).importPack(resolve(folder), name));

export function addPackFolderCommands(program: Command): void {
  program
    .command('edit <name>')
    .description('open a pack in $VISUAL or $EDITOR, and make the result its draft')
    .action(reporting(edit));
  program
    .command('export <name> <folder>')
    .description('write a pack as YAML and PNG files')
    .option('--revision <hash>', 'this revision and not the latest')
    .option('--force', 'replace files that are in the way')
    .action(reporting(exportTo));
  program
    .command('import <folder>')
    .description('read an exported pack in as a draft')
    .option('--name <name>', 'give it this name')
    .action(reporting(importFrom));
}
