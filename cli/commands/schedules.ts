import type { Command } from 'commander';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import { callStack } from '../../workers/client/session.ts';
import { progress, type Report, reporting, table } from '../output.ts';
import { supplying } from '../prompts.ts';

const local = (time?: string) => (time ? new Date(time).toLocaleString() : 'never');

export const thisTimeZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

export const scheduled = (json: { id: string; next?: string }): Report => ({
  json,
  text: `Scheduled as ${json.id}. Next: ${local(json.next)}, if the stack is up. See "reprise up --at-login".`,
});

export async function schedule(options: BatchOptions, cron: string): Promise<Report> {
  const request = { options, cron, timeZone: thisTimeZone(), secrets: {} };
  return scheduled(await supplying(request.secrets, () => callStack('scheduleBatch', request)));
}

async function listSchedules({ remove }: { remove?: string }): Promise<Report> {
  if (remove !== undefined) {
    await callStack('removeSchedule', { id: remove });
    progress(`Removed ${remove}.`);
  }
  const schedules = await callStack('listSchedules', {});
  const rows = schedules.map(({ id, name, file, cron, next, last }) => [
    id,
    name,
    file,
    cron,
    local(next),
    last?.result ?? '-',
  ]);
  const heading = ['SCHEDULE', 'NAME', 'FILE', 'WHEN', 'NEXT', 'LAST'];
  return {
    json: { schedules },
    text: rows.length > 0 ? table([heading, ...rows]) : 'There are no schedules.',
  };
}

export function addSchedulesCommand(program: Command): void {
  program
    .command('schedules')
    .description('list the scheduled batches and suites')
    .option('--remove <schedule>', 'remove this one first')
    .action(reporting(listSchedules));
}
