import { execFile } from 'node:child_process';
import { quote } from '../../artifacts-schema/comparison/values.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';
import type { CommandVerifier } from '../../artifacts-schema/verifier.ts';
import type { Probe, ProbeScope } from './probe.ts';
import { answerFault, askTimeoutMs, maxAnswerBytes, questionProbe } from './question-probe.ts';

function argumentsOf(templates: string[], values: Values): string[] {
  return templates.map((template, index) => {
    const word = fill(template, values);
    // A lone dash before a value would let the value spell the option's name.
    const isFixedOption = /^(-[^-$]|--[^$=]+(=|$)|--?$)/.test(template) || !template.includes('${');
    if (word.startsWith('-') && !isFixedOption && !templates.slice(0, index).includes('--')) {
      throw new Error(`${template} would be taken for an option: put "--" before it, or pass it in env`);
    }
    return word;
  });
}

function run({ argv, env = [] }: CommandVerifier, { values, signal }: ProbeScope) {
  const [program = '', ...words] = argumentsOf(argv, values);
  const added = env.map((entry) => fill(entry, values).split(/=(.*)/s, 2) as [string, string]);
  const options = {
    env: { ...process.env, ...Object.fromEntries(added) },
    encoding: 'buffer',
    timeout: askTimeoutMs,
    killSignal: 'SIGKILL',
    maxBuffer: maxAnswerBytes,
    windowsHide: true,
    signal,
  } as const;
  return new Promise<{ code: number; output: Buffer; errors: string }>((resolve, reject) => {
    const child = execFile(program, words, options, (error, output, errors) => {
      const code = error ? error.code : 0;
      if (typeof code === 'number') resolve({ code, output, errors: errors.toString().trim() });
      else if (code) reject(error);
      else
        reject(new Error(error?.killed ? `it took over ${askTimeoutMs} ms` : `it ended on ${error?.signal}`));
    });
    child.stdin?.end();
  });
}

export const commandProbe = (verifier: CommandVerifier, scope: ProbeScope): Probe =>
  questionProbe(`The command ${verifier.argv[0]}`, async () => {
    const { exitCode = 0 } = verifier;
    const { code, output, errors } = await run(verifier, scope);
    if (code === exitCode) return answerFault(verifier.output, scope, output);
    return `exited with ${code} instead of ${exitCode}${errors && `, saying ${quote(errors, scope)}`}`;
  });
