import { readdirSync, readFileSync } from 'node:fs';

export type Usage = { megabytes: number; cpuMs: number };

const msPerTick = 10;

/** The resident memory and processor time of a home's processes: by default its whole stack, the agent included and the sandbox not. */
export function usageOf(home: string, command = /^(\S*node|\S*temporal|reprise)/): Usage {
  const usage = { megabytes: 0, cpuMs: 0 };
  for (const pid of readdirSync('/proc')) {
    const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    try {
      if (!command.test(read('cmdline')) || !read('environ').includes(`REPRISE_HOME=${home}\0`)) continue;
      const [user, system] = read('stat').split(') ').at(-1)?.split(' ').slice(11, 13) ?? [];
      usage.megabytes += Number(/VmRSS:\s+(\d+)/.exec(read('status'))?.[1] ?? 0) / 1024;
      usage.cpuMs += (Number(user) + Number(system)) * msPerTick;
    } catch {
      // It is not a process, or has just ended.
    }
  }
  return usage;
}

export const residentMegabytes = (home: string, command?: RegExp): number => usageOf(home, command).megabytes;
