import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { addDraft, confirm, readConfirmed } from '../../activities/library/revisions.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { runPack } from '../../workers/client/index.ts';
import { installation } from '../../workers/installation.ts';
import { EntryForm } from '../stage/entry-form.ts';
import { Stage } from '../stage/stage.ts';
import { type Figure, median, timed } from './figure.ts';

const rounds = 15;
const packCount = 1000;

async function connect({ env, target }: Stage): Promise<Client> {
  const client = new Client({ name: 'benchmark', version: '1' });
  const server = { command: join(installation, 'bin/reprise'), args: ['mcp', '--target', target] };
  await client.connect(new StdioClientTransport({ ...server, env: env as Record<string, string> }));
  return client;
}

/** The interfaces take turns, and the form's database is the judge. */
async function oneRun(stage: Stage, form: EntryForm, mcp: Client): Promise<Figure[]> {
  const { target } = stage;
  const interfaces: Record<string, (reference: string) => Promise<unknown>> = {
    'the command line': (reference) =>
      stage.json('run', 'entry', '--set', `reference=${reference}`, '--target', target),
    MCP: (reference) => mcp.callTool({ name: 'entry', arguments: { reference } }),
    'the API': (reference) => runPack('entry', { reference }, { target }),
  };
  const times = new Map<string, number[]>();
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(interfaces)) {
      const reference = `R-${form.count()}`;
      const { value } = await timed(name, 1, () => run(reference));
      if (form.entries().at(-1)?.[0] !== reference) throw new Error(`${name} did not enter ${reference}.`);
      times.set(name, [...(times.get(name) ?? []), value]);
    }
  return [...times].map(([name, each]) => ({
    name: `a run through ${name}`,
    value: median(each),
    unit: 'ms',
  }));
}

const reading = async (stage: Stage, mcp: Client, packs: string): Promise<Figure[]> => [
  await timed(`reprise list, ${packs}`, rounds, () => stage.json('list'), 200),
  await timed(`reprise show, ${packs}`, rounds, () => stage.json('show', 'entry')),
  await timed(`MCP's list of tools, ${packs}`, 5, () => mcp.listTools()),
];

async function copyPack(store: FolderStore): Promise<void> {
  const { pack } = await readConfirmed(store, 'entry');
  for (let copy = 1; copy < packCount; copy++) {
    await addDraft(store, { ...pack, name: `entry-${copy}` }, 'imported');
    await confirm(store, `entry-${copy}`);
  }
}

export default async function measure(): Promise<Figure[]> {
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
      await timed('reprise --help', rounds, () => stage.json('--help'), 200),
      await timed('start and greet the MCP server', 5, async () => (await connect(stage)).close()),
      ...(await oneRun(stage, form, mcp)),
      ...(await reading(stage, mcp, 'one pack')),
    ];
    await copyPack(new FolderStore(join(home, 'store')));
    return [...figures, ...(await reading(stage, mcp, '1,000 packs'))];
  } finally {
    await mcp.close();
    await stage.reprise(['down']);
    if (usualHome === undefined) delete process.env.REPRISE_HOME;
    else process.env.REPRISE_HOME = usualHome;
    rmSync(folder, { recursive: true, force: true });
  }
}
