import { hostname } from 'node:os';
import { type Command, InvalidArgumentError } from 'commander';
import { callStack, ConnectionLost, StackStopped } from '../../workers/client/session.ts';
import { targetOption } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';

type Options = { target: string; name: string; replace?: boolean };

function workerName(text: string): string {
  if (/^\w[\w.-]{0,63}$/.test(text)) return text;
  throw new InvalidArgumentError('Use up to 64 letters, digits, dots, _ or -.');
}

async function offerUntil(signal: AbortSignal, { target, name, replace = false }: Options): Promise<void> {
  const onEvent = ({ desktop }: { desktop: string }) =>
    progress(`Serving ${desktop} as worker:${name}. Press Ctrl+C to stop.`);
  while (!signal.aborted) {
    try {
      await callStack('offer', { target, name, replace }, { signal, onEvent });
    } catch (error) {
      if (signal.aborted || error instanceof StackStopped) return;
      if (!(error instanceof ConnectionLost)) throw error;
    }
  }
}

async function serve(options: Options): Promise<Report> {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopping.abort());
  const { stackStatus, stopStack } = await import('../../workers/client/lifecycle.ts');
  const wasUp = (await stackStatus()).running;
  await offerUntil(stopping.signal, options).finally(() => wasUp || stopStack());
  return { json: { name: options.name, stopped: true }, text: `Stopped serving worker:${options.name}.` };
}

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('serve a desktop to the machines that share this Temporal and store')
    .addOption(targetOption())
    .option('--name <name>', 'they reach it as --target worker:NAME', workerName, hostname())
    .option('--replace', 'take the name over from another desktop')
    .action(reporting(serve));
}
