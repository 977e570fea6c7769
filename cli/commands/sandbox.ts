import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import { defaultSandbox } from '../../artifacts-schema/default-sandbox.ts';
import { output, type Report, reporting } from '../output.ts';
import { exitCodeOf, startProgram } from '../run-program.ts';
import { shellQuoted } from '../shell.ts';

type Named = { name: string };
type Size = { width: number; height: number };

const sandboxes = () => import('../../workers/client/sandbox.ts');

function parseSize(text: string): Size {
  const [, width, height] = /^(\d+)x(\d+)$/.exec(text) ?? [];
  if (!width) throw new InvalidArgumentError('Give it as WIDTHxHEIGHT, such as 1280x800.');
  return { width: Number(width), height: Number(height) };
}

async function start({ name, size }: Named & { size?: Size }): Promise<Report> {
  const { env } = await (await sandboxes()).startSandbox(name, size);
  const lines = Object.entries(env).map(([variable, value]) =>
    value ? `export ${variable}=${shellQuoted(value)}` : `unset ${variable}`,
  );
  return { json: { name, display: env.DISPLAY, env }, text: lines.join('\n') };
}

async function exec(command: string[], { name, detach }: Named & { detach?: boolean }): Promise<Report> {
  const env = await (await sandboxes()).environmentInSandbox(name);
  if (detach) {
    const child = await startProgram(command, { env, detached: true, stdio: 'ignore' });
    child.unref();
    return { json: { pid: child.pid }, text: String(child.pid) };
  }
  const child = await startProgram(command, {
    env,
    stdio: ['inherit', output.json ? 'pipe' : 'inherit', 'inherit'],
  });
  const [exitCode, stdout] = await Promise.all([exitCodeOf(child), child.stdout && readAll(child.stdout)]);
  return { json: { exitCode, stdout }, text: '', exitCode };
}

async function view({ name }: Named): Promise<Report> {
  const viewer = await (await sandboxes()).viewSandbox(name);
  return {
    json: viewer,
    text: `Open vnc://${viewer.host}:${viewer.port} in a VNC viewer. The password is ${viewer.password}`,
  };
}

async function stop({ name }: Named): Promise<Report> {
  const stopped = await (await sandboxes()).stopSandbox(name);
  return { json: { stopped }, text: stopped ? 'Stopped the sandbox.' : 'The sandbox was not running.' };
}

export function addSandboxCommands(program: Command): void {
  const sandbox = program
    .command('sandbox')
    .description('manage a private desktop')
    .enablePositionalOptions();
  const add = (usage: string, description: string) =>
    sandbox.command(usage).description(description).option('--name <name>', 'which sandbox', defaultSandbox);
  add('start', 'start it, and print the variables that reach it')
    .option('--size <size>', 'its screen, as WIDTHxHEIGHT', parseSize)
    .action(reporting(start));
  add('exec <command...>', 'run a program in it, starting it if need be')
    .option('--detach', 'leave the program running, and print its process id')
    .passThroughOptions()
    .action(reporting(exec));
  add('view', 'serve it over VNC on loopback').action(reporting(view));
  add('stop', 'end it and everything in it').action(reporting(stop));
}
