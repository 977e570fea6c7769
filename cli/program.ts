import { Command, CommanderError } from 'commander';
import { messageOf, UsageError } from '../artifacts-schema/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { commandGroups } from './commands/index.ts';
import { output, print, progress } from './output.ts';

let help = '';

function addJsonOption(command: Command): void {
  command.option('--json', 'print one JSON object on standard output');
  command.commands.forEach(addJsonOption);
}

function createProgram(): Command {
  const program = new Command('reprise')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => (help += text),
      writeErr: (text) => (help += text),
      outputError() {},
    })
    .hook('preAction', (_, command) => void (output.json = command.optsWithGlobals().json === true));
  for (const addCommands of commandGroups) addCommands(program);
  addJsonOption(program);
  return program;
}

function explain({ code, message }: CommanderError): string {
  if (code === 'commander.help') return `A command is missing.\n\n${help.trimEnd()}`;
  return `${message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace('\n', ' ')}${/[.)]$/.test(message) ? '' : '.'} Add --help for the usage.`;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) {
    const text = help.trimEnd();
    return print({ json: error.code === 'commander.version' ? { version: text } : { help: text }, text });
  }
  const usage = error instanceof UsageError || error instanceof CommanderError;
  const message = error instanceof CommanderError ? explain(error) : messageOf(error);
  progress(message);
  print({
    json: { error: { kind: usage ? 'usage' : 'failure', message } },
    text: '',
    exitCode: usage ? 2 : 1,
  });
}

export async function runCommandLine(): Promise<void> {
  // A reader such as `head` may leave early.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  // Until the arguments are parsed, for a mistake in them.
  output.json = process.argv.includes('--json');
  await createProgram().parseAsync().catch(fail);
}
