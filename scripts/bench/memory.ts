import { readdirSync, readFileSync } from 'node:fs';

/** The resident memory of a home's processes: by default its whole stack, the agent included and the sandbox not. */
export function residentMegabytes(home: string, command = /^(\S*node|\S*temporal|reprise)/): number {
  const kilobytes = readdirSync('/proc').flatMap((pid) => {
    const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    try {
      const ours = read('environ').includes(`REPRISE_HOME=${home}\0`) && command.test(read('cmdline'));
      return ours ? Number(/VmRSS:\s+(\d+)/.exec(read('status'))?.[1] ?? 0) : [];
    } catch {
      return [];
    }
  });
  return kilobytes.reduce((sum, each) => sum + each, 0) / 1024;
}
