import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { type Lesson, lessons } from '../../../artifacts-schema/lessons.ts';
import { parametersUsedBy } from '../../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Trace } from '../../../artifacts-schema/trace.ts';
import type { Store } from '../../store/store.ts';
import { readLine } from '../line.ts';
import { wordsIn } from '../sayings.ts';
import type { LooseStep } from '../steps.ts';
import { Alignment, type Position } from './alignment.ts';
import { baseFor, examplesOf, unmergedNotes } from './base-pack.ts';
import { addBranch, type Detour } from './branches.ts';
import { Graft } from './graft.ts';
import { beforeClosingReads, readsBefore } from './later-reads.ts';
import { addLookUp } from './look-up.ts';
import { addRoutine } from './routines.ts';
import type { Parting } from './telling-apart.ts';

/** At the end of a demonstration, a new window that its last step opened comes before that step's own. */
function partingAt(graft: Graft, index: number): Parting {
  const { steps } = graft.line;
  const [step, last] = [steps[index], steps.at(-1)];
  const opened = last?.effects.filter(({ kind, window }) => kind === 'opened' && graft.isNew(window)) ?? [];
  for (const { window } of step ? [step] : [...opened, ...steps.toReversed()]) {
    const view = graft.viewBefore(index, window);
    if (view) return { window, view, step };
  }
  throw new UsageError(
    'The recording has no picture of the window in which it leaves the task. Record again.',
  );
}

function detourAt(graft: Graft, alignment: Alignment, left: Position, as: Lesson | undefined): Detour {
  const met = as === 'success' || as === 'failure' || as === 'abandon' ? undefined : alignment.rejoin(left);
  const steps = graft.line.steps.slice(left.index, met?.index);
  // A read sends no input, so the screen that the demonstration came back to is that of the reads before it too.
  const read = met && readsBefore(graft, left.state, met.state, steps).at(-1);
  const back = met && { ...met, state: read?.from ?? met.state };
  return {
    left,
    back,
    onward: back && alignment.furthest(back),
    steps,
    parting: partingAt(graft, left.index),
  };
}

/** Without the clicks that only put the focus back in the task, which a run does by itself. */
function trimmed(graft: Graft, steps: LooseStep[]): LooseStep[] {
  const refocuses = ({ window, action, commits }: LooseStep) =>
    !graft.isNew(window) && action.kind === 'click' && !commits;
  return graft.isNew(steps[0]?.window ?? '')
    ? steps.slice(0, steps.findLastIndex((step) => !refocuses(step)) + 1)
    : steps;
}

function lessonOf(graft: Graft, { left, back, steps, parting }: Detour): Lesson {
  const goesOn = !left.cameBy || !back || back.state === left.state;
  const secret = parametersUsedBy(steps).some((name) => graft.line.parameters.all[name]?.type === 'secret');
  if (secret && goesOn) return 'log-in';
  const apart = steps.length > 0 && trimmed(graft, steps).every(({ window }) => graft.isNew(window));
  if (apart && goesOn) return 'interruption';
  return !left.cameBy && !back && !graft.isNew(parting.window) ? 'interruption' : 'branch';
}

async function terminalFor(graft: Graft, { parting, left, steps }: Detour, as: Lesson): Promise<string> {
  const { pack, line } = graft;
  const question =
    'The new way does not come back to the steps of the task. Does it end in success or in failure?';
  const ending = as === 'branch' ? line.questions.ask(question, ['success', 'failure']) : as;
  const success = Object.keys(pack.states).find((state) => pack.states[state]?.terminal === 'success');
  if (ending === 'success' && success !== undefined)
    return beforeClosingReads(graft, left.state, success, steps);
  const said = graft.isNew(parting.window) ? await wordsIn(line, parting.view) : undefined;
  const description =
    line.demonstration.trace.instruction ?? (said && `as taught, after "${said.slice(0, 200)}"`);
  return graft.addState('failed', { terminal: 'failure', description });
}

async function addDetour(graft: Graft, detour: Detour, as: Lesson): Promise<void> {
  const { left, parting, steps, back } = detour;
  if (as === 'interruption' || as === 'log-in') return addRoutine(graft, as, parting, trimmed(graft, steps));
  if (as === 'abandon') return addRoutine(graft, as, parting, steps);
  const end = back?.state ?? (await terminalFor(graft, detour, as));
  // With none of the task before it, nothing says where it belongs.
  if (as === 'failure' && !left.cameBy) return addRoutine(graft, 'interruption', parting, steps, end);
  return addBranch(graft, detour, end);
}

async function merge(graft: Graft, as: Lesson | undefined): Promise<void> {
  const { pack, line } = graft;
  const alignment = await Alignment.of(graft);
  let left = alignment.follow(alignment.beginning());
  if (as === 'look-up') return addLookUp(graft, pack.states[left.state]?.terminal ? left.index : 0);
  const endsInNewWindow = () => graft.isNew(partingAt(graft, left.index).window);
  if (left.index === line.steps.length && as !== 'failure' && as !== 'success' && !endsInNewWindow()) {
    throw new UsageError(
      `The demonstration takes only steps that the task has. If it ended in a message that means failure, run "reprise compile ${pack.name} --as failure".`,
    );
  }
  for (let lesson = as; ; lesson = undefined) {
    const detour = detourAt(graft, alignment, left, lesson);
    await addDetour(graft, detour, lesson ?? lessonOf(graft, detour));
    if (!detour.back) return;
    left = alignment.follow(detour.back);
    if (left.index === line.steps.length) return;
  }
}

function lessonIn({ extension }: Trace, { as }: Record<string, string>): Lesson | undefined {
  const lesson = lessons.find((known) => known === as);
  if (as === undefined || lesson) return lesson ?? extension?.as;
  throw new UsageError(`"${as}" is not something to teach. Choose from: ${lessons.join(', ')}.`);
}

/** The pack's current revision with a further demonstration merged in. What was there stays as it was. */
export async function extendPack(
  store: Store,
  hash: Hash,
  trace: Trace,
  answers: Record<string, string>,
): Promise<Pack> {
  const base = await baseFor(store, trace.name, hash);
  if (base.platform !== trace.platform)
    throw new UsageError(
      `"${base.name}" is for ${base.platform}, and this was recorded on ${trace.platform}.`,
    );
  const parameters = { ...examplesOf(base), ...trace.parameters };
  const graft = new Graft(base, await readLine(store, { ...trace, parameters }, answers), hash);
  await merge(graft, lessonIn(trace, answers));
  graft.dropUnreachable(base);
  const { pack, line } = graft;
  const added = pack.transitions.filter(({ source }) => source?.trace === hash);
  const cutShort = trace.interrupted
    ? ['The further recording was cut short, so check that its steps are all there.']
    : [];
  return {
    ...pack,
    traces: [...pack.traces, hash],
    actionKinds: [...new Set([...pack.actionKinds, ...added.map(({ action }) => action.kind)])],
    questions: [...pack.questions, ...line.questions.open],
    notes: [
      ...new Set([...pack.notes, ...cutShort, ...line.notes, ...(await unmergedNotes(store, base, hash))]),
    ],
  };
}
