import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Layout } from '../../workers/client/arena-export.ts';
import { agentChoiceFrom, type AgentOptions } from '../agent-options.ts';
import { positiveInteger } from '../options.ts';
import { oneLine, progress, type Report, reporting } from '../output.ts';

type BridgeOptions = AgentOptions & { packs?: true; port?: number; timeout: number };

const upTo = (most: number) => (text: string) => {
  if (positiveInteger(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give at most ${most}.`);
};

async function bridge({ packs, port = 0, timeout, ...models }: BridgeOptions): Promise<Report> {
  const { openBridge } = await import('../../workers/client/bridge.ts');
  const policy = { agent: agentChoiceFrom(models), packs: packs ?? false, timeoutSeconds: timeout };
  let tasks = 0;
  const { url, file, close } = await openBridge(policy, port, ({ instruction }, answer) =>
    progress(oneLine(`${++tasks}. ${instruction.slice(0, 60)} → ${answer}`)),
  );
  const interrupted = new Promise((end) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.once(name, end)),
  );
  progress(`Listening at ${url}, with the token in ${file}. Press Ctrl+C to stop.`);
  await interrupted;
  await close();
  return { json: { url, tasks }, text: `The bridge has stopped. Tasks asked for: ${tasks}.` };
}

async function install(checkout: string): Promise<Report> {
  const installed = await (
    await import('../../workers/client/arena-install.ts')
  ).installAgents(resolve(checkout));
  const next =
    'Start "reprise arena bridge", and run "python run_reprise.py" there with the arguments of run.py.';
  return {
    json: installed,
    text: `Installed ${installed.files.join(' and ')} in ${installed.folder}.\n${next}`,
  };
}

async function exportTree(name: string, folder: string, { layout }: { layout: Layout }): Promise<Report> {
  const { exportResults } = await import('../../workers/client/arena-export.ts');
  const exported = await exportResults(name, resolve(folder), layout);
  const { scored, unscored, notRun } = exported;
  return {
    json: exported,
    text: `Wrote ${exported.folder}. Scored: ${scored}; with no score: ${unscored}; not run: ${notRun}.`,
  };
}

export function addArenaCommands(program: Command): void {
  const arena = program
    .command('arena')
    .description('work with the runners of OSWorld and Windows Agent Arena');
  arena
    .command('bridge')
    .description('do the tasks that their runner asks for, until Ctrl+C')
    .option('--model <provider/name>', 'the model that plans every step')
    .option('--effort <effort>', 'how hard that model thinks')
    .option('--harness <hash>', 'a stored harness, such as one that a campaign promoted')
    .option('--packs', 'use the confirmed pack whose instruction is worded as the task is, if there is one')
    .option('--timeout <seconds>', 'the most time for one task', upTo(86_400), 900)
    .option('--port <port>', 'on 127.0.0.1 (default: any that is free)', upTo(65_535))
    .action(reporting(bridge));
  arena
    .command('install <checkout>')
    .description("add the Python agents to a benchmark's checkout")
    .action(reporting(install));
  arena
    .command('export <evaluation> <folder>')
    .description("write a suite's run or a study as their result tree")
    .addOption(new Option('--layout <layout>', 'whose').choices(['osworld', 'waa']).default('osworld'))
    .action(reporting(exportTree));
}
