import { resolve } from 'node:path';
import type { Command } from 'commander';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import type { Revision } from '../../workers/client/packs.ts';
import { type Report, reporting } from '../output.ts';
import { chooseEditor, runEditor } from '../editor.ts';

// Loaded late: the YAML library would slow every other command.
const packFolders = () => import('../../workers/client/pack-folders.ts');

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
