import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { describeCall } from '../interpretation-text.ts';
import { oneLine, progress, type Report, reporting } from '../output.ts';
import { askHidden, canAsk } from '../prompts.ts';

const client = () => import('../../workers/client/models.ts');

async function check(
  model: string | undefined,
  options: { model?: string; effort?: string },
): Promise<Report> {
  const checks = [];
  for await (const checked of (await client()).checkModels({ ...options, model: model ?? options.model })) {
    progress(
      oneLine(`${checked.passed ? 'ok    ' : 'FAILED'} ${checked.model}, ${checked.name}: ${checked.detail}`),
    );
    for (const call of checked.calls) progress(`       ${describeCall(call)}`);
    checks.push(checked);
  }
  const failed = checks.filter(({ passed }) => !passed).length;
  const text =
    failed > 0 ? `${failed} of ${checks.length} checks failed.` : `All ${checks.length} checks passed.`;
  return { json: { passed: failed === 0, checks }, text, exitCode: failed > 0 ? 1 : 0 };
}

async function login(provider: string): Promise<Report> {
  const { endpoint, keep } = (await client()).keyringEntry(provider);
  const key = (await (canAsk() ? askHidden(`Key for ${endpoint}:`) : readAll(process.stdin))).trim();
  if (!key) throw new UsageError('No key was given. Type it at the prompt, or send it to standard input.');
  await keep(key);
  return { json: { endpoint }, text: `The OS keyring now holds the key for ${endpoint}.` };
}

async function logout(provider: string): Promise<Report> {
  const { endpoint, forget } = (await client()).keyringEntry(provider);
  const removed = await forget();
  return {
    json: { endpoint, removed },
    text: `${removed ? 'Removed the' : 'There was no'} key for ${endpoint}.`,
  };
}

async function exchange(hash: string): Promise<Report> {
  const json = await (await client()).readExchange(hash);
  const { request, reply } = json;
  const parts = request.parts.map((part) => ('text' in part ? part.text : `[picture ${part.image}]`));
  const calls = reply.toolCalls.map((call) => JSON.stringify(call));
  return {
    json,
    text: [
      `To ${request.model}:`,
      request.system,
      ...parts,
      `Reply (${reply.ending}):`,
      reply.text,
      ...calls,
    ].join('\n\n'),
  };
}

export function addModelCommands(program: Command): void {
  const models = program.command('models').description('check a model, and keep its key');
  models
    .command('check [model]')
    .description('make a few small calls to see that a model can do what Reprise needs')
    .option('--model <provider/model>', 'the same as the argument')
    .option('--effort <effort>', 'how hard the model thinks')
    .action(reporting(check));
  models.command('login <provider>').description('keep a key in the OS keyring').action(reporting(login));
  models
    .command('logout <provider>')
    .description('remove a key from the OS keyring')
    .action(reporting(logout));
  models
    .command('exchange <hash>')
    .description('show what a model was sent, and its reply')
    .action(reporting(exchange));
}
