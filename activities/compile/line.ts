import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Trace } from '../../artifacts-schema/trace.ts';
import type { Store } from '../store/store.ts';
import { withCaptionsAsBoxes } from './captions.ts';
import { Demonstration } from './demonstration.ts';
import { withChoicesByName } from './drop-downs.ts';
import { resolveEntries } from './entries.ts';
import { readGestures } from './gestures.ts';
import { Parameters } from './parameters.ts';
import { Questions } from './questions.ts';
import { withMessagesNeeded } from './sayings.ts';
import { type LooseStep, StepWriter } from './steps.ts';
import { withoutStrays } from './strays.ts';
import { withSuggestionsByName } from './suggestions.ts';
import type { Workbench } from './workbench.ts';

/** One demonstration as steps in a row, not yet part of any graph. */
export type Line = Workbench & { steps: LooseStep[]; questions: Questions; notes: string[] };

export async function readLine(store: Store, trace: Trace, answers: Record<string, string>): Promise<Line> {
  const demonstration = new Demonstration(store, trace);
  const notes: string[] = [];
  const gestures = readGestures(trace.events, ({ id }, character, typed) =>
    demonstration.staysInText(id, character, typed),
  );
  const entered = await withCaptionsAsBoxes(demonstration, await resolveEntries(demonstration, gestures));
  const chosen = await withChoicesByName(demonstration, entered);
  const acts = await withoutStrays(demonstration, await withSuggestionsByName(demonstration, chosen), notes);
  if (acts.length === 0) {
    throw new UsageError(
      `The recording of "${trace.name}" holds no action in any window. Record again, and do the task before pressing the keep key.`,
    );
  }
  const questions = new Questions(answers);
  const parameters = new Parameters(trace, questions);
  const writer = new StepWriter(demonstration, parameters, acts);
  const { windows, targets } = writer;
  return {
    demonstration,
    parameters,
    windows,
    targets,
    restless: writer.restless,
    questions,
    notes,
    steps: await withMessagesNeeded(writer, await writer.write()),
  };
}

export function launchRoutines({ events }: Trace, windows: Pack['windows']): Pack['routines']['launch'] {
  const needed = Object.values(windows).filter(({ origin }) => origin === 'start');
  return Object.fromEntries(
    events.flatMap((event) =>
      event.kind === 'application' && needed.some(({ application }) => application === event.application)
        ? [[event.application, event.launch]]
        : [],
    ),
  );
}
