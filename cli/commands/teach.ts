import { fstatSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { ModelChoice } from '../../artifacts-schema/model.ts';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import { type Lesson, lessons } from '../../artifacts-schema/lessons.ts';
import { callStack, ConnectionLost } from '../../workers/client/session.ts';
import { assignment, collect } from '../assignments.ts';
import { throughRestarts } from '../following.ts';
import { targetOption } from '../options.ts';
import { output, progress, type Report, reporting } from '../output.ts';
import { answerWhenCaughtUp } from '../pacing.ts';
import { askChoice, canAsk, supplying } from '../prompts.ts';
import { keyNamed } from '../sharing.ts';
import { awaitGo, readyTask, type TaskOptions } from '../task-recording.ts';
import { languageOption, speechModelOption } from './narration.ts';

type RecordOptions = TaskOptions & {
  param?: Record<string, string>;
  optional?: string[];
  secret?: string[];
  read?: string[];
  extend?: boolean;
  as?: Lesson;
  readKey: string;
  watch?: string[];
  instruction?: string;
  window?: string;
  keepKey: string;
  discardKey: string;
  target: string;
  paced?: boolean;
  narrate?: boolean;
  speechModel?: string;
  language?: string;
};

const asOption = () => new Option('--as <kind>', 'what a further demonstration teaches').choices(lessons);

/** A script may watch either stream for this line. Where both lead to one place, it is written once. */
function announce(line: string): void {
  progress(line);
  const [out, error] = [fstatSync(1), fstatSync(2)];
  const apart = !process.stdout.isTTY && (out.dev !== error.dev || out.ino !== error.ino);
  if (!output.json && apart) process.stdout.write(`${line}\n`);
}

async function record(name: string, options: RecordOptions): Promise<Report> {
  const {
    param: parameters = {},
    secret: secretNames = [],
    optional = [],
    read: reads = [],
    watch = [],
    instruction,
    window,
    target,
  } = options;
  const extension = options.extend || options.as ? { as: options.as } : undefined;
  (await import('../../artifacts-schema/declarations.ts')).checkDeclarations({
    parameters,
    optional,
    secrets: secretNames,
    reads,
    extension,
  });
  if (extension && watch.length > 0)
    throw new UsageError(
      '--extend keeps the pack\'s verifiers, so it takes no --watch. Change them with "reprise edit".',
    );
  const readKey = await keyNamed(options.readKey, '--read-key');
  const keepKey = await keyNamed(options.keepKey, '--keep-key');
  const discardKey = await keyNamed(options.discardKey, '--discard-key');
  if (keepKey === discardKey)
    throw new UsageError(`${keepKey} cannot both keep and discard. Choose two keys.`);

  const task = await readyTask(options);
  const narrator = options.narrate
    ? await (await import('../narration.ts')).startNarrating(name, options)
    : undefined;
  if (task && narrator) progress('The microphone is open.');
  if (task && !task.scripted) await awaitGo();
  const secrets = {};
  const interrupt = new AbortController();
  let endPacing: (() => void) | undefined;
  function onEvent(event: { timeMs: number } | { refusal: string }): void {
    if ('refusal' in event)
      return progress(
        `Still recording. ${event.refusal} Go on and press ${keepKey} again, or ${discardKey} to discard it.`,
      );
    narrator?.begin(event.timeMs);
    if (task) progress('GO');
    if (options.paced) endPacing = answerWhenCaughtUp(target);
    process.once('SIGINT', () => interrupt.abort());
    announce(
      `Recording ${name}. Do the task, then press ${keepKey} to keep it or ${discardKey} to discard it.`,
    );
    if (reads.length > 0) progress(`Point at ${reads.join(', then ')} when it shows, and press ${readKey}.`);
  }
  const request = {
    name,
    task,
    target,
    instruction,
    parameters,
    optional,
    extension,
    reads,
    readKey,
    secretNames,
    secrets,
    watch,
    window,
    keepKey,
    discardKey,
  };
  const recorded = await supplying(secrets, () =>
    callStack('recordTrace', request, { signal: interrupt.signal, onEvent }),
  )
    .finally(() => {
      endPacing?.();
      return narrator?.close();
    })
    .catch((error: unknown) => {
      if (!(error instanceof ConnectionLost)) throw error;
      throw new Error(
        `The worker has gone. What was recorded is kept, and "reprise compile ${name}" will find it.`,
      );
    });

  const narration = recorded.trace ? await narrator?.keep(recorded.trace) : undefined;
  if (narration) progress(narration.text);
  const json = { name, ...recorded, narration: narration?.json };
  const next = `Next: reprise compile ${name}`;
  if (recorded.ending === 'kept') return { json, text: `Kept ${recorded.events} events. ${next}` };
  if (recorded.ending === 'discarded') return { json, text: 'Discarded.', exitCode: exitCodes.canceled };
  return {
    json,
    text: recorded.trace
      ? `Interrupted. What was recorded is kept. ${next}`
      : 'Interrupted before any input.',
    exitCode: interrupt.signal.aborted ? exitCodes.canceled : exitCodes.failed_execution,
  };
}

async function compile(
  name: string,
  options: {
    answer?: Record<string, string>;
    trace?: string;
    as?: Lesson;
    ignoreNarration?: boolean;
  } & ModelChoice,
): Promise<Report> {
  const { trace, model, effort, ignoreNarration } = options;
  const answers = { ...options.answer };
  if (options.as) answers.as = options.as;
  const questionsFirst = canAsk() && !output.json;
  for (;;) {
    const compiled = await throughRestarts(() =>
      callStack('compile', {
        name,
        answers,
        trace,
        choice: { model, effort },
        ignoreNarration,
        questionsFirst,
      }),
    );
    const open = compiled.pack.questions.filter(
      ({ id, choices }) => choices.length > 0 && !Object.hasOwn(answers, id),
    );
    if (open.length === 0 || !questionsFirst) return (await import('../compiled.ts')).showCompiled(compiled);
    for (const { id, text, choices } of open) answers[id] = await askChoice(text, choices);
  }
}

export function addTeachCommands(program: Command): void {
  program
    .command('record <name>')
    .description('record a demonstration of a task')
    .option('--param <name=value>', 'this demonstrated value is a parameter (repeatable)', assignment)
    .option('--extend', 'add this demonstration to the pack, as a branch or a routine')
    .addOption(asOption())
    .option('--optional <name>', 'a run may leave this parameter blank (repeatable)', collect)
    .option('--read <name>', 'text that you will point at, for runs to read (repeatable)', collect)
    .option('--read-key <key>', 'marks the text under the pointer as the next to read', 'Pause')
    .option('--secret <name>', 'a parameter whose value is never stored (repeatable)', collect)
    .option('--watch <path>', 'a file, folder or SQLite database that the task changes (repeatable)', collect)
    .option('--instruction <text>', 'what the task is for')
    .option('--window <window>', "record one application only: its name, part of a title, or a window's id")
    .option('--keep-key <key>', 'ends the recording and keeps it', 'F8')
    .option('--discard-key <key>', 'ends the recording and discards it', 'F9')
    .option('--task <file>', 'set this task up first, and keep the recording only once its evaluator passes')
    .option('--scripted', "with --task: its family's script demonstrates it")
    .option('--paced', 'for scripts: answers each line of input with "Ready" once the recorder has caught up')
    .option('--narrate', 'record the microphone too, and transcribe it')
    .addOption(speechModelOption())
    .addOption(languageOption())
    .addOption(targetOption())
    .action(reporting(record));
  program
    .command('compile <name>')
    .description('turn the latest recording into a draft')
    .option('--answer <question=choice>', 'settles an open question (repeatable)', assignment)
    .option('--trace <hash>', 'an earlier recording')
    .option('--model <provider/model>', 'send the recording to this model, to have it explained')
    .option('--effort <effort>', 'how hard the model thinks, such as low or high')
    .option('--ignore-narration', 'keep the narration from the model')
    .addOption(asOption())
    .action(reporting(compile));
}
