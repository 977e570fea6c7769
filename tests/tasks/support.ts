import { join } from 'node:path';

export const families = join(import.meta.dirname, '../../studies/families');

export const variantFile = (family: string, name: string) => join(families, family, `${family}-${name}.json`);

export const execute = (command: string) => ({ type: 'execute', parameters: { command, shell: true } });

/** An evaluator that wants a shell command to print exactly `expected`. */
export const prints = (command: string, expected: string) => ({
  func: 'exact_match',
  result: { type: 'vm_command_line', command, shell: true },
  expected: { type: 'rule', rules: { expected } },
});

export const taskWith = (parts: object) => ({
  instruction: 'Grüße: do it.',
  evaluator: prints('cat done', 'yes'),
  ...parts,
});
