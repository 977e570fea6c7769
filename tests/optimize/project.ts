import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeIn } from '../evaluate/support.ts';
import type { Script } from './stand-in.ts';

const runner = join(import.meta.dirname, 'runner.py');

const suiteOf = (word: string) => ({ forms: [`${word}-one`, `${word}-two`], notes: [`${word}-three`] });
export const answer = 'the evaluator expects this';

const ending = '    return "DONE"';
export const mended = `    if dialog_is_open:\n        return "pyautogui.press('enter')"\n${ending}`;

export const script: Script = {
  card: 'HARNESS_CARD.md',
  confirmation: /press\('enter'\)/,
  edits: [
    {
      summary: 'Add a comment.',
      tries: [
        ['agent.py', ending, `${ending}  # For searched-one.`],
        ['agent.py', '# For searched-one.', 'if )'],
        ['agent.py', 'if )', '; raise SystemExit\nimport nowhere'],
        ['agent.py', '; raise SystemExit\nimport nowhere', '# The end.'],
      ],
    },
    { summary: 'End at once.', tries: [['agent.py', 'turn == 0', 'turn < 0']] },
    { summary: 'Confirm an open dialog.', tries: [['agent.py', ending, mended]] },
  ],
};

/** A toy harness with its tasks and splits, in a folder of its own. Gives the settings' file. */
export function writeProject(folder: string, settings: (folder: string) => object): string {
  cpSync(join(import.meta.dirname, 'toy'), join(folder, 'harness'), { recursive: true });
  writeIn(folder, 'harness/evaluators/score.py', `ANSWER = "${answer}"\n`);
  mkdirSync(join(folder, 'notes'));
  const suites = { search: suiteOf('searched'), validation: suiteOf('validated'), test: suiteOf('sealed') };
  for (const [split, suite] of Object.entries(suites)) {
    writeIn(folder, `splits/${split}.json`, suite);
    const evaluator = { func: 'exact_match', result: { type: 'rule', rules: answer } };
    for (const [domain, ids] of Object.entries(suite))
      for (const id of ids)
        writeIn(folder, `examples/${domain}/${id}.json`, { instruction: 'Save it.', evaluator });
  }
  return writeIn(folder, 'optimize.yaml', {
    ...{ examples: 'examples', splits: 'splits', repeats: 2, rounds: 1, models: { default: 'openai/roles' } },
    harness: { root: 'harness', checks: [['python3', '-c', 'import agent']] },
    ...settings(folder),
  });
}

export const byCommand = (folder: string) => ({
  command: ['python3', runner, '{harness}', '{split_file}', '{results_root}', join(folder, 'notes'), '{tag}'],
  read: [runner],
  write: ['notes'],
});

/** As a person would on another machine. */
export function runElsewhere({ folder }: { folder: string }, results = join(folder, 'results')): string {
  execFileSync('python3', [runner, join(folder, 'harness'), join(folder, 'suite.json'), results]);
  return results;
}
