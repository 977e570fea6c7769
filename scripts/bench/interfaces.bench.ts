import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { addDraft, confirm, readConfirmed } from '../../activities/library/revisions.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { runPack } from '../../workers/client/index.ts';
import { installation } from '../../workers/installation.ts';
import { withConsole } from '../stage/console.ts';
import { EntryForm } from '../stage/entry-form.ts';
import { Stage } from '../stage/stage.ts';
import { withStudyHome } from '../stage/study-home.ts';
import { type Figure, inTurns, timed } from './figure.ts';
import { runThroughConsole } from './interfaces/console-run.ts';
import { studyStarts } from './interfaces/study-starts.ts';

const rounds = Number(process.env.BENCH_ROUNDS ?? 15);
const packCount = Number(process.env.BENCH_PACKS ?? 1000);

async function connect({ env, target }: Stage): Promise<Client> {
  const client = new Client({ name: 'benchmark', version: '1' });
  const server = { command: join(installation, 'bin/reprise'), args: ['mcp', '--target', target] };
  await client.connect(new StdioClientTransport({ ...server, env: env as Record<string, string> }));
  return client;
}

/** The form's database is the judge. */
function oneRun(stage: Stage, form: EntryForm, mcp: Client, url: string): Promise<Figure[]> {
  const { target } = stage;
  const judged = (run: (reference: string) => Promise<unknown>) => async () => {
    const reference = `R-${form.count()}`;
    await run(reference);
    if (form.entries().at(-1)?.[0] !== reference) throw new Error(`${reference} was not entered.`);
  };
  return inTurns(rounds, {
    'a run through the command line': judged((reference) =>
      stage.json('run', 'entry', '--set', `reference=${reference}`, '--target', target),
    ),
    'a run through MCP': judged((reference) => mcp.callTool({ name: 'entry', arguments: { reference } })),
    'a run through the API': judged((reference) => runPack('entry', { reference }, { target })),
    "a run through the console's API": judged((reference) =>
      runThroughConsole(url, 'entry', { reference }, target),
    ),
  });
}

const reading = async (stage: Stage, mcp: Client, packs: string): Promise<Figure[]> => [
  await timed(`reprise list, ${packs}`, rounds, () => stage.json('list'), 200),
  await timed(`reprise show, ${packs}`, rounds, () => stage.json('show', 'entry')),
  await timed(`MCP's first list of tools, ${packs}`, 1, () => mcp.listTools()),
  await timed(`MCP's later lists, ${packs}`, 5, () => mcp.listTools()),
];

async function copyPack(store: FolderStore): Promise<void> {
  const { pack } = await readConfirmed(store, 'entry');
  for (let copy = 1; copy < packCount; copy++) {
    await addDraft(store, { ...pack, name: `entry-${copy}` }, 'imported');
    await confirm(store, `entry-${copy}`);
  }
}

async function withEntryPack(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const [home, usualHome] = [join(folder, 'home'), process.env.REPRISE_HOME];
  process.env.REPRISE_HOME = home;
  const stage = new Stage('bench', { ...process.env });
  const form = new EntryForm(join(folder, 'form'), ['reference']);
  const mcp = await connect(stage);
  try {
    await stage.open();
    await form.teach(stage, 'entry', ['DEMO-1'], ['--param', 'reference=DEMO-1']);
    const figures = [
      await timed('Node, with an empty program', rounds, () =>
        promisify(execFile)(process.execPath, ['-e', '']),
      ),
      await timed('reprise --help', rounds, () => stage.json('--help'), 200),
      await timed('start and greet the MCP server', 5, async () => (await connect(stage)).close()),
      ...(await withConsole(stage, (url) => oneRun(stage, form, mcp, url))),
      ...(await reading(stage, mcp, 'one pack')),
    ];
    await copyPack(new FolderStore(join(home, 'store')));
    return [...figures, ...(await reading(stage, mcp, `${packCount.toLocaleString('en')} packs`))];
  } finally {
    await mcp.close();
    await stage.reprise(['down']);
    if (usualHome === undefined) delete process.env.REPRISE_HOME;
    else process.env.REPRISE_HOME = usualHome;
    rmSync(folder, { recursive: true, force: true });
  }
}

export default async (): Promise<Figure[]> => [
  ...(await withEntryPack()),
  ...(await withStudyHome(studyStarts)),
];
