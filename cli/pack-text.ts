import {
  commandsOf,
  describeDoing,
  describeExpected,
  describeSign,
} from '../artifacts-schema/pack-description.ts';
import type { PackChange } from '../artifacts-schema/pack-index.ts';
import { shortHash } from '../artifacts-schema/short-hash.ts';
import { routinesOf, stepsFrom } from '../artifacts-schema/pack-graph.ts';
import type { Pack } from '../artifacts-schema/pack.ts';
import type { Parameter } from '../artifacts-schema/parameter.ts';
import type { Sign, Step } from '../artifacts-schema/step.ts';
import { describeVerifier, quote } from '../artifacts-schema/verifier-description.ts';
import { canVerify } from '../artifacts-schema/can-verify.ts';
import { interpretationSections } from './interpretation-text.ts';
import { oneLine, table } from './output.ts';

const indent = (text: string) => text.replace(/^/gm, '  ');

export const section = (heading: string, entries: string[]): string[] =>
  entries.length > 0 ? [`${heading}\n${indent(entries.join('\n'))}`] : [];

const describeFork = (sign: Sign) => `-> ${sign.to} if ${describeSign(sign)}`;

/** Made from the action and not from the summary, which an imported pack could word as it likes. */
function describeStep(
  { id, from, to, when, action, target, window, effects, commits, judgement, otherwise = [] }: Step,
  index: number,
  branches: boolean,
): string {
  const lines = [
    `${index + 1}. ${describeDoing({ action, target })} in ${window}${commits ? '  [commits]' : ''}`,
    `   ${id}${branches ? `, ${from} -> ${to}` : ''}${when ? ` ${when.item === 'more' ? 'while more of' : 'at the last of'} ${when.list}` : ''}${effects.length > 0 ? `; then ${effects.map(describeExpected).join('; ')}` : ''}`,
    ...(judgement === undefined ? [] : [`   needs judgement, and is never replayed: ${judgement}`]),
    ...otherwise.map((sign) => `   or ${describeFork(sign)}`),
  ];
  return lines.map(oneLine).join('\n');
}

function describeParameter({ type, example, default: fallback }: Parameter): string {
  if (type === 'secret') return 'secret';
  const need =
    fallback === undefined ? 'required' : fallback === '' ? 'optional' : `default ${quote(fallback)}`;
  return `${need}${type === 'text' ? '' : ` ${type}`}${example === undefined ? '' : `, such as ${quote(example)}`}`;
}

export const commandsSection = (pack: Pack): string[] =>
  section(
    'Commands that it would run',
    commandsOf(pack).map(({ purpose, command, directory }) =>
      oneLine(`To ${purpose}: ${command.map(quote).join(' ')}${directory ? ` in ${quote(directory)}` : ''}`),
    ),
  );

function routineSections(pack: Pack): string[] {
  return routinesOf(pack).flatMap(({ kind, entry, sign, remedy }) =>
    section(`Routine ${entry} (${kind})`, [
      oneLine(
        remedy
          ? `When ${remedy.step} cannot go on: ${remedy.reason}`
          : sign
            ? `When ${describeSign(sign)}`
            : "After success, to see the run's values in the saved record",
      ),
      ...stepsFrom(pack, [entry]).map((step, index) => describeStep(step, index, true)),
    ]),
  );
}

const failuresOf = ({ states }: Pack) =>
  Object.entries(states).flatMap(([name, { terminal, description }]) =>
    terminal === 'failure' ? oneLine(description ? `${name}: ${description}` : name) : [],
  );

export function packSections(pack: Pack): string[] {
  const { parameters, verifiers, questions, atStart = [] } = pack;
  const inRoutines = stepsFrom(
    pack,
    routinesOf(pack).map(({ entry }) => entry),
  );
  const transitions = pack.transitions.filter((step) => !inRoutines.includes(step));
  const branches =
    Boolean(pack.interpretation?.detours.length) ||
    atStart.length > 0 ||
    transitions.some(
      ({ from, otherwise }, index) => otherwise ?? from !== (transitions[index - 1]?.to ?? pack.start),
    );
  const rows = Object.entries(parameters).map(([name, parameter]) => [
    name,
    describeParameter(parameter),
    parameter.description ?? '',
  ]);
  const unverified =
    verifiers.some(canVerify) || pack.routines.lookUp
      ? []
      : ['Nothing checks the stored result, so a run can be completed_unverified at best.'];
  return [
    ...(pack.instruction ? [oneLine(pack.instruction)] : []),
    ...section('Parameters', rows.length > 0 ? [table(rows)] : []),
    ...section('Steps', [
      ...atStart.map((sign) => oneLine(`At the start, ${describeFork(sign)}`)),
      ...transitions.map((step, index) => describeStep(step, index, branches)),
    ]),
    ...routineSections(pack),
    ...section('Failures', failuresOf(pack)),
    ...interpretationSections(pack).flatMap(([heading, lines]) => section(heading, lines)),
    ...section('Verifiers', [...verifiers.map(describeVerifier), ...unverified]),
    ...commandsSection(pack),
    ...section('Notes', pack.notes.map(oneLine)),
    ...section(
      'Open questions',
      questions.map(({ id, text, choices }) =>
        [`${id}: ${text}`, ...choices.map((choice) => `  - ${choice}`)].map(oneLine).join('\n'),
      ),
    ),
  ];
}

export const historySection = (history: PackChange[]): string[] =>
  section('History', [table(history.map(({ at, kind, revision }) => [at, shortHash(revision), kind]))]);
