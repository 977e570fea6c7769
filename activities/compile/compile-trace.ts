import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { getArtifact, type Store } from '../store/store.ts';
import { deriveVerifiers } from '../verify/derive.ts';
import { Demonstration } from './demonstration.ts';
import { withChoicesByName } from './drop-downs.ts';
import { resolveEntries } from './entries.ts';
import { readGestures } from './gestures.ts';
import { foldList, foldVerifier } from './lists.ts';
import { Parameters } from './parameters.ts';
import { Questions } from './questions.ts';
import { type LooseStep, StepWriter } from './steps.ts';
import { withoutStrays } from './strays.ts';

/** One demonstration is a straight line through the graph, but for a loop over each list. */
function graphOf(
  steps: LooseStep[],
  trace: Hash,
  lists: string[],
): Pick<Pack, 'start' | 'states' | 'transitions'> {
  const stateAt = (index: number) =>
    index === 0 ? 'start' : index === steps.length ? 'done' : `after-${index}`;
  const line = steps.map(({ source, ...step }, index): Step => ({
    id: `step-${index + 1}`,
    from: stateAt(index),
    to: stateAt(index + 1),
    ...step,
    source: { trace, ...source },
  }));
  const transitions = lists.reduce(foldList, line);
  const states = Object.fromEntries(transitions.map(({ from }) => [from, {}]));
  return { start: 'start', states: { ...states, done: { terminal: 'success' } }, transitions };
}

function launchRoutines({ events }: Trace, windows: Pack['windows']): Pack['routines']['launch'] {
  const needed = Object.values(windows).filter(({ origin }) => origin === 'start');
  return Object.fromEntries(
    events.flatMap((event) =>
      event.kind === 'application' && needed.some(({ application }) => application === event.application)
        ? [[event.application, event.launch]]
        : [],
    ),
  );
}

function* warningsAbout(trace: Trace, transitions: Step[]): Generator<string> {
  if (trace.interrupted)
    yield 'The recording was cut short, so check that the steps go to the end of the task.';
  for (const { id, commits, effects } of transitions) {
    if (commits && effects.length === 0)
      yield `${id} changed nothing on the screen, so only a verifier can tell that it worked.`;
  }
}

/** Makes a draft pack of a trace, with no model. `answers` settle the questions of an earlier compile, by id. */
export async function compileTrace(
  store: Store,
  traceHash: Hash,
  answers: Record<string, string>,
): Promise<Pack> {
  const trace = await getArtifact(store, Trace, traceHash);
  const demonstration = new Demonstration(store, trace);
  const notes: string[] = [];
  const gestures = readGestures(trace.events, ({ id }, character) =>
    demonstration.staysInText(id, character),
  );
  const acts = await withoutStrays(
    demonstration,
    await withChoicesByName(demonstration, await resolveEntries(demonstration, gestures)),
    notes,
  );
  if (acts.length === 0) {
    throw new UsageError(
      `The recording of "${trace.name}" holds no action in any window. Record again, and do the task before pressing the keep key.`,
    );
  }

  const questions = new Questions(answers);
  const parameters = new Parameters(trace, questions);
  const lists = Object.keys(parameters.all).filter((name) => parameters.all[name]?.type === 'list');
  const writer = new StepWriter(demonstration, parameters, acts);
  const graph = graphOf(await writer.write(), traceHash, lists);
  const windows = writer.windows.evidence;
  parameters.questionUnused(
    parametersUsedBy(graph.transitions.map(({ action, target }) => [action, target])),
  );
  const derived = deriveVerifiers(trace.changes, (text) => parameters.written(text), parameters.given);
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
    notes: [...warningsAbout(trace, graph.transitions), ...notes, ...derived.notes],
  };
}
