import { type Command, InvalidArgumentError, Option } from 'commander';
import { reporting } from '../output.ts';
import type { NarrationOptions } from '../narration.ts';

function seconds(text: string): number {
  if (/^-?\d{1,4}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds.');
}

export const speechModelOption = (): Option =>
  new Option(
    '--speech-model <model>',
    'whisper/SIZE on this machine, or openai/NAME (default: whisper/turbo)',
  );

export const languageOption = (): Option =>
  new Option('--language <code>', "the language spoken, such as en or zh (default: this machine's)");

export function addNarrationCommand(program: Command): void {
  program
    .command('narration <name>')
    .description('show, attach, transcribe or correct what was said during a recording')
    .option('--audio <file>', 'attach this sound, and transcribe it')
    .option('--offset <seconds>', 'how long after the recording began that sound starts', seconds)
    .option('--transcribe', 'transcribe the sound again, in place of any corrections')
    .addOption(speechModelOption())
    .addOption(languageOption())
    .option('--edit', 'correct the transcript in your editor')
    .addOption(new Option('--transcript <file>', 'use this text as the transcript').conflicts('transcribe'))
    .addOption(
      new Option('--remove', 'remove the narration').conflicts(['audio', 'transcribe', 'edit', 'transcript']),
    )
    .option('--trace <hash>', 'that of an earlier recording')
    .action(
      reporting(async (name: string, options: NarrationOptions) =>
        (await import('../narration.ts')).narration(name, options),
      ),
    );
}
