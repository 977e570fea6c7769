import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { treeFindings } from '../../activities/result-trees/tree-findings.ts';
import { connectAgent } from '../../targets/client/connect-agent.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { familyTask, installedRunner, startBridge } from '../../tests/arena/runner.ts';
import { startVm } from '../../tests/arena/vm.ts';
import { type Reprise, temporaryReprise } from '../../tests/support/reprise.ts';
import { chosenBy, type Figure, median, rate } from './figure.ts';
import { roundTripFigure } from './round-trip.ts';

type Vm = Awaited<ReturnType<typeof startVm>>;

const run = promisify(execFile);
const osworld = 'desktop-env==1.0.2';
const needed = ['gymnasium', 'requests', 'requests-toolbelt', 'pillow', 'flask'];
const environment = join(import.meta.dirname, 'arena/environment.py');
const families = chosenBy('ARENA_FAMILIES', ['save-note', 'replace-text', 'create-folder', 'rename-file']);
const variants = chosenBy('ARENA_VARIANTS', ['E1', 'E2', 'E3', 'E4']).slice(
  0,
  process.env.ARENA_VARIANTS ? 4 : 1,
);

async function installOsworld(folder: string): Promise<string> {
  await run('python3', ['-m', 'venv', folder]);
  const python = join(folder, 'bin/python');
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
  await run(python, [...pip, ...needed]);
  await run(python, [...pip, '--no-deps', osworld]);
  return python;
}

/** We set each task up and do it. Their evaluator and ours both score the desktop, before and after. */
async function weDrive(reprise: Reprise, vm: Vm, python: string): Promise<Figure[]> {
  const there = async (...args: string[]) => (await reprise.json([...args, '--target', vm.target])).json;
  async function scores(task: string): Promise<[number, number]> {
    const { stdout } = await run(python, [environment, String(vm.port), task], { cwd: reprise.folder });
    // Their getters print what they fetch.
    return [Number(stdout.trim().split('\n').at(-1)), (await there('tasks', 'evaluate', task)).score];
  }
  const trials = [];
  for (const family of families) {
    await vm.revert(['Documents']);
    await reprise.ok([
      'record',
      family,
      '--task',
      familyTask(family, 'D0'),
      '--scripted',
      '--target',
      vm.target,
    ]);
    for (const command of ['compile', 'confirm']) await reprise.ok([command, family]);
    for (const task of variants.map((variant) => familyTask(family, variant))) {
      await vm.revert(['Documents']);
      const { instruction } = (await import(task, { with: { type: 'json' } })).default;
      await reprise.ok(['tasks', 'set-up', task, '--target', vm.target]);
      const before = await scores(task);
      const { durationMs } = await there('do', instruction);
      trials.push({ before, after: await scores(task), durationMs });
    }
  }
  const pairs = trials.flatMap(({ before, after }) => [before, after]);
  const passed = trials.filter(({ before, after }) => before[0] === 0 && after[0] === 1);
  return [
    rate("Our set-up and run, passed by OSWorld's evaluator", passed.length, trials.length, 100),
    rate(
      "Our score equals OSWorld's",
      pairs.filter(([theirs, ours]) => theirs === ours).length,
      pairs.length,
      100,
    ),
    {
      name: 'Run on an arena, median',
      value: median(trials.map(({ durationMs }) => durationMs)),
      unit: 'ms',
    },
  ];
}

/** Their DesktopEnv sets each task up, steps and scores, and calls us through the installed agent. */
async function theyDrive(reprise: Reprise, vm: Vm, python: string): Promise<Figure> {
  const runner = await installedRunner(reprise, 'osworld', python);
  cpSync(environment, join(runner.folder, 'environment.py'));
  const stopBridge = await startBridge(reprise, '--packs');
  const episodes = [];
  try {
    for (const task of families.flatMap((family) => variants.map((variant) => familyTask(family, variant)))) {
      await vm.revert(['Documents']);
      episodes.push(...(await treeFindings([await runner.run(vm.port, task)])).episodes);
    }
  } finally {
    await stopBridge();
  }
  const others = episodes.filter(({ verdict }) => verdict !== 'passed');
  for (const { task, reason } of others) console.error(`${task}: ${reason}`);
  return rate(
    "OSWorld's DesktopEnv through the bridge, passed",
    episodes.length - others.length,
    episodes.length,
    100,
  );
}

/** The VM has no Node, as theirs have none. The first connection fetches one to this machine, and is not timed. */
async function linkFigures(vm: Vm): Promise<Figure[]> {
  const connect = () => connectAgent(parseTarget(vm.target), {});
  await (await connect()).close();
  await vm.revert();
  const began = performance.now();
  const agent = await connect();
  const value = performance.now() - began;
  const { goal: _, met: __, ...trip } = await roundTripFigure('arena on loopback', agent);
  return [{ name: 'Connecting to a reverted VM, with the uploads', value, unit: 'ms' }, trip];
}

export default async function arenaFigures(): Promise<Figure[]> {
  const reprise = temporaryReprise();
  let vm: Vm | undefined;
  try {
    const python = await installOsworld(join(reprise.folder, 'venv'));
    vm = await startVm({ hasNode: false, python });
    return [
      ...(await linkFigures(vm)),
      ...(await weDrive(reprise, vm, python)),
      await theyDrive(reprise, vm, python),
    ];
  } finally {
    await reprise.remove();
    await vm?.stop();
  }
}
