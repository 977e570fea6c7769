import { z } from 'zod';
import type { Command, Machine, Ran } from '../../targets/client/machine.ts';

/** Some published tasks write their flags as text, which Python takes for true. */
export const Flag = z.union([z.boolean(), z.string()]).default(false).transform(Boolean);

export const commandShape = {
  command: z.union([z.string().min(1), z.array(z.string()).min(1)]),
  shell: Flag,
};

const notFound = 127;

export const describeCommand = ({ command }: Command): string => {
  const text = [command].flat().join(' ');
  return text.length > 120 ? `${text.slice(0, 120)}…` : text;
};

export const failureOf = (command: Command, { code, stderr }: Ran): string =>
  `\`${describeCommand(command)}\` exited with ${code}${stderr.trim() && `: ${stderr.trim().slice(-300)}`}`;

/** A missing program says nothing about how the task went, so it must not become a score. */
export async function runInstalled(machine: Machine, command: Command): Promise<Ran> {
  const ran = await machine.run(command);
  if (ran.code === notFound) throw new Error(`${failureOf(command, ran)}. Install what it needs.`);
  return ran;
}

export async function hasProgram(machine: Machine, program: string): Promise<boolean> {
  const command =
    machine.system === 'windows' ? ['where', program] : ['sh', '-c', 'command -v "$1"', 'sh', program];
  return (await machine.run({ command })).code === 0;
}

/** Runs a line of Python, which every machine of the benchmarks has, and gives what it prints. */
export async function python(machine: Machine, code: string, ...args: string[]): Promise<string> {
  const command = [
    machine.system === 'windows' ? 'python' : 'python3',
    '-c',
    `import json,os,sys\n${code}`,
    ...args,
  ];
  const ran = await machine.run({ command });
  if (ran.code !== 0) throw new Error(failureOf({ command }, ran));
  return ran.stdout.trim();
}

export const exists = async (
  machine: Machine,
  path: string,
  as: 'exists' | 'isdir' = 'exists',
): Promise<boolean> =>
  (await python(
    machine,
    `print(os.path.${as}(os.path.expanduser(os.path.expandvars(sys.argv[1]))))`,
    path,
  )) === 'True';
