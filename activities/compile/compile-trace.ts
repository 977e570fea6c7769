import type { Hash } from '../../artifacts-schema/artifact.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { getArtifact, type Store } from '../store/store.ts';
import { deriveVerifiers } from '../verify/derive.ts';
import { extendPack } from './extend/extend-pack.ts';
import { launchRoutines, readLine } from './line.ts';
import { foldList, foldVerifier } from './lists.ts';
import type { LooseStep } from './steps.ts';

/** One demonstration is a straight line through the graph, but for a loop over each list. */
async function graphOf(
  store: Store,
  steps: LooseStep[],
  trace: Hash,
  lists: string[],
): Promise<Pick<Pack, 'start' | 'states' | 'transitions'>> {
  const stateAt = (index: number) =>
    index === 0 ? 'start' : index === steps.length ? 'done' : `after-${index}`;
  let transitions = steps.map(({ source, ...step }, index): Step => ({
    id: `step-${index + 1}`,
    from: stateAt(index),
    to: stateAt(index + 1),
    ...step,
    source: { trace, ...source },
  }));
  for (const list of lists) transitions = await foldList(store, transitions, list);
  const states = Object.fromEntries(transitions.map(({ from }) => [from, {}]));
  return { start: 'start', states: { ...states, done: { terminal: 'success' } }, transitions };
}

function* warningsAbout(trace: Trace, transitions: Step[]): Generator<string> {
  if (trace.interrupted)
    yield 'The recording was cut short, so check that the steps go to the end of the task.';
  for (const { id, commits, effects, action } of transitions) {
    if (action.kind === 'tick' && trace.changes.length > 0)
      yield `No verifier checks ${parametersUsedBy(action).join()}: ${id} sees that its box is set, and no more.`;
    if (commits && effects.length === 0)
      yield `${id} changed nothing on the screen, so only a verifier can tell that it worked.`;
  }
}

const ofATask =
  'A task\'s own evaluator checks its runs, in a suite or a study, or with "reprise tasks evaluate FILE".';

/** Makes a draft pack of a trace, with no model. `answers` settle the questions of an earlier compile, by id. */
export async function compileTrace(
  store: Store,
  traceHash: Hash,
  answers: Record<string, string>,
): Promise<Pack> {
  const trace = await getArtifact(store, Trace, traceHash);
  if (trace.extension) return extendPack(store, traceHash, trace, answers);
  const { parameters, questions, notes, steps, windows: named } = await readLine(store, trace, answers);
  const lists = Object.keys(parameters.all).filter((name) => parameters.all[name]?.type === 'list');
  const graph = await graphOf(store, steps, traceHash, lists);
  const windows = named.evidence;
  parameters.questionUnused(
    parametersUsedBy(graph.transitions.map(({ action, target }) => [action, target])),
  );
  const derived = deriveVerifiers(trace.changes, (text) => parameters.written(text), parameters.given, [
    ...parameters.typedTexts.keys(),
  ]);
  return {
    format: 'reprise.pack',
    version: 1,
    name: trace.name,
    instruction: trace.instruction,
    platform: trace.platform,
    traces: [traceHash],
    parameters: parameters.all,
    actionKinds: [...new Set(graph.transitions.map(({ action }) => action.kind))],
    windows,
    routines: { launch: launchRoutines(trace, windows) },
    ...graph,
    verifiers: derived.verifiers.map((verifier) => lists.reduce(foldVerifier, verifier)),
    questions: questions.open,
    notes: [
      ...warningsAbout(trace, graph.transitions),
      ...notes,
      ...(trace.task ? [ofATask] : derived.notes),
    ],
  };
}
