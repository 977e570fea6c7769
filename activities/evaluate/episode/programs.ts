import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Program } from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Variables } from './lab.ts';
import { inWork, type Sitting } from './sitting.ts';

/** `ending` completes "The command …". With no `code`, it was killed. */
export type Exited = { code?: number; overdue: boolean; ending: string; output: string };

const keptBytes = { output: 2 ** 20, errors: 500 };

async function tailOf(path: string, most: number): Promise<string> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - most);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(most), position });
    return buffer.toString('utf8', 0, bytesRead).trim();
  } finally {
    await file.close();
  }
}

function kill(pid: number | undefined): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It ended just now.
  }
}

/** Its streams are files, because an application that it leaves running would keep a pipe open. */
async function runIn(folder: string, program: Program, env: Variables, signal: AbortSignal): Promise<Exited> {
  const [command = '', ...args] = program.argv;
  const [input, output, errors] = [join(folder, 'input'), join(folder, 'output'), join(folder, 'errors')];
  const files = await Promise.all([open(input), open(output, 'a', 0o600), open(errors, 'a', 0o600)]);
  const limit = AbortSignal.timeout(Math.ceil(program.timeoutSeconds * 1000));
  let listener: Disposable | undefined;
  try {
    const stdio = files.map(({ fd }) => fd);
    const child = spawn(command, args, { cwd: program.cwd, env, stdio, detached: true, windowsHide: true });
    listener = addAbortListener(AbortSignal.any([signal, limit]), () => kill(child.pid));
    await once(child, 'exit').catch((error: unknown) => {
      throw new Error(`${command} could not be started in ${program.cwd} (${messageOf(error)}).`);
    });
    const [code, overdue] = [child.exitCode ?? undefined, limit.aborted && child.exitCode !== 0];
    signal.throwIfAborted();
    const said = await tailOf(errors, keptBytes.errors);
    const how = code === undefined ? `ended on ${child.signalCode}` : `exited with ${code}`;
    const ending = `${overdue ? `took over ${program.timeoutSeconds} s` : how}${said ? `: ${said}` : '.'}`;
    return {
      code: overdue ? undefined : code,
      overdue,
      ending,
      output: await tailOf(output, keptBytes.output),
    };
  } finally {
    listener?.[Symbol.dispose]();
    await Promise.all(files.map((file) => file.close()));
  }
}

/** The program is told about the episode, as JSON on its input and in variables. Throws if it cannot be started. */
export async function runProgram(
  sitting: Sitting,
  program: Program,
  more: { variables?: Variables; brief?: object } = {},
): Promise<Exited> {
  const { spec, signal } = sitting;
  const ground = await sitting.ground();
  const filled = (text: string) => inWork(text, ground);
  const parameters = Object.fromEntries(
    Object.entries(spec.parameters).map(([name, value]) => [name, filled(value)]),
  );
  const brief = {
    instruction: spec.instruction && filled(spec.instruction),
    parameters,
    work: ground.work,
    ...more.brief,
  };
  const env = {
    ...(await ground.environment()),
    ...Object.fromEntries(
      Object.entries(parameters).map(([name, value]) => [`REPRISE_PARAM_${name}`, value]),
    ),
    ...{ REPRISE_WORK: ground.work, REPRISE_TARGET: sitting.target, ...more.variables },
  };
  const folder = await mkdtemp(join(tmpdir(), 'reprise-episode-'));
  try {
    await writeFile(join(folder, 'input'), `${JSON.stringify(brief)}\n`, { mode: 0o600 });
    return await runIn(folder, { ...program, argv: program.argv.map(filled) }, env, signal);
  } finally {
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
