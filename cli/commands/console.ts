import { type Command, Option } from 'commander';
import { positiveInteger } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';
import { canAsk } from '../prompts.ts';

async function serve({ port = 0, open }: { port?: number; open: boolean }): Promise<Report> {
  const { openInBrowser, startConsole } = await import('../../workers/client/console.ts');
  const { url, close } = await startConsole(port);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
  if (open && canAsk()) await openInBrowser(url);
  progress('The console is open until you press Ctrl+C. Whoever has its address can act as you.');
  return { json: { url }, text: url };
}

export function addConsoleCommand(program: Command): void {
  program
    .command('console')
    .description('teach, review, run and inspect in a browser')
    .addOption(new Option('--port <port>', 'on loopback (default: any free one)').argParser(positiveInteger))
    .option('--no-open', 'print the address, and open no browser')
    .action(reporting(serve));
}
