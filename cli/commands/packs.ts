import type { Command } from 'commander';
import { commandsOf } from '../../artifacts-schema/pack-description.ts';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import { type Report, reporting, table } from '../output.ts';
import { commandsSection, historySection, packSections } from '../pack-text.ts';

const library = () => import('../../workers/client/packs.ts');

async function showTrash(): Promise<Report> {
  const trash = await (await library()).listTrash();
  const rows = trash.map(({ name, deletedAt }) => [name, deletedAt]);
  return {
    json: { trash },
    text: rows.length > 0 ? table([['NAME', 'DELETED'], ...rows]) : 'The trash is empty.',
  };
}

async function list({ trash }: { trash?: boolean }): Promise<Report> {
  if (trash) return showTrash();
  const { listPacks } = await import('../../workers/client/pack-list.ts');
  const packs = await listPacks();
  const rows = packs.map(({ name, status, confirmed, draft, changedAt, fault }) => [
    name,
    status,
    ...[confirmed, draft].map((hash) => (hash ? shortHash(hash) : '-')),
    fault ?? changedAt ?? '-',
  ]);
  const none = 'There are no packs. Teach one with "reprise record NAME".';
  return {
    json: { packs },
    text: rows.length > 0 ? table([['NAME', 'STATUS', 'CONFIRMED', 'DRAFT', 'CHANGED'], ...rows]) : none,
  };
}

async function show(name: string, options: { revision?: string }): Promise<Report> {
  const shown = await (await library()).showPack(name, options.revision);
  const { pack, status, revision, confirmed, history } = shown;
  const runs = confirmed && confirmed !== revision ? ` (runs use ${shortHash(confirmed)})` : '';
  const next = `Let it run with: reprise confirm ${pack.name} --revision ${shortHash(revision)}`;
  const sections = [
    `${pack.name}: ${status} revision ${shortHash(revision)}${runs}`,
    ...packSections(pack),
    ...historySection(history),
    ...(status === 'draft' && pack.questions.length === 0 ? [next] : []),
  ];
  return { json: { name: pack.name, ...shown, commands: commandsOf(pack) }, text: sections.join('\n\n') };
}

async function confirm(name: string, options: { revision?: string }): Promise<Report> {
  const { confirmPack, showPack } = await library();
  const { pack, revision, status } = await showPack(name, await confirmPack(name, options.revision));
  const text = [`Confirmed revision ${shortHash(revision)} of ${pack.name}.`, ...commandsSection(pack)].join(
    '\n',
  );
  return { json: { name: pack.name, revision, status, commands: commandsOf(pack) }, text };
}

async function rollBack(name: string, { to }: { to?: string }): Promise<Report> {
  const { pack, revision, status } = await (await library()).rollBackPack(name, to);
  const text = `${status === 'draft' ? 'The draft' : 'The confirmed revision'} of ${pack.name} is now ${shortHash(revision)}.`;
  return { json: { name: pack.name, revision, status }, text };
}

async function remove(given: string): Promise<Report> {
  const { name, deletedAt } = await (await library()).deletePack(given);
  return {
    json: { name, deletedAt },
    text: `Moved ${name} to the trash. Bring it back with: reprise restore ${name}`,
  };
}

async function restore(name: string, { deletedAt }: { deletedAt?: string }): Promise<Report> {
  const restored = await (await library()).restorePack(name, deletedAt);
  return { json: restored, text: `Restored ${restored.name}.` };
}

export function addPackCommands(program: Command): void {
  program
    .command('list')
    .description('list the packs')
    .option('--trash', 'list the deleted ones')
    .action(reporting(list));
  program
    .command('show <name>')
    .description('show what a pack does, and every command that it would run')
    .option('--revision <hash>', 'this revision and not the latest')
    .action(reporting(show));
  program
    .command('confirm <name>')
    .description('let the draft of a pack run')
    .option('--revision <hash>', 'refuse unless the draft is this revision')
    .action(reporting(confirm));
  program
    .command('rollback <name>')
    .description('return a pack to an earlier revision')
    .option('--to <hash>', 'this revision and not the one confirmed before')
    .action(reporting(rollBack));
  program.command('delete <name>').description('move a pack to the trash').action(reporting(remove));
  program
    .command('restore <name>')
    .description('bring a pack back from the trash')
    .option('--deleted-at <time>', 'the one deleted then and not the last')
    .action(reporting(restore));
}
