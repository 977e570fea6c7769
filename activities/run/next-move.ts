import type { Recognition } from '../../artifacts-schema/operations/steps.ts';
import { statesFrom } from '../../artifacts-schema/pack-graph.ts';
import { namesUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { RunEvent } from '../../artifacts-schema/run.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Judgement } from '../../artifacts-schema/verdict.ts';
import { halting } from './diversions.ts';
import { commitsFrom, stateOf } from './route.ts';
import type { Standing } from './standing.ts';

const mostRestarts = 2;

/** Each time round a list, its steps mean another item. */
const isInLoop = (step: Step) =>
  step.when !== undefined || namesUsedBy(step).some((name) => name.includes('.'));

/** The one way on from `first`, through the next commit. */
export function stepsAhead({ transitions }: Pack, first: Step): Step[] {
  const ahead = [first];
  for (let last = first; !last.commits;) {
    const { to } = last;
    const [next, another] = transitions.filter(({ from }) => from === to);
    if (!next || another || ahead.includes(next) || last.action.kind === 'read' || last.when) break;
    ahead.push((last = next));
  }
  return ahead;
}

/** The steps since the last commit, each once. */
export function stepsBehind({ transitions }: Pack, { behind }: Standing, next: Step): Step[] {
  const done = [...new Set(behind)].flatMap((id) => transitions.find((step) => step.id === id) ?? []);
  const before = done.includes(next) && !done.some(isInLoop) ? done.slice(0, done.indexOf(next)) : done;
  return before.filter((step) => !isInLoop(step));
}

export function restart(pack: Pack, standing: Standing, cause: string): RunEvent {
  const again = !standing.hasCommitted && !standing.judgedUnseen && standing.restarts < mostRestarts;
  return again ? { kind: 'moved', to: pack.start, reason: cause, afresh: true } : halting(cause);
}

/** `doubted` is a commit that the person may have made. */
export type Move = { event: RunEvent } | { made: Step } | { doubted: Step } | undefined;

function goBack(
  pack: Pack,
  { behind }: Standing,
  step: Step,
  { cause }: Recognition & { kind: 'behind' },
): Move {
  const since = behind.slice(behind.indexOf(step.id));
  // Text in a dialog that was closed has gone with it.
  const addsAgain = ({ action, when, window }: Step) =>
    when ??
    (action.kind === 'type' && action.mode === 'insert' && (cause !== 'closed' || window === step.window));
  if (!pack.transitions.some((other) => since.includes(other.id) && addsAgain(other)))
    return {
      event: { kind: 'moved', to: step.from, reason: 'Its work from there is done again.', settled: true },
    };
  const reason = `The work since step ${step.id} was disturbed, and doing it again could enter some of it twice.`;
  return cause === 'focus' ? undefined : { event: halting(reason) };
}

/** What to do about what the screen shows. `data` is what the verifiers say, if a person has had the desktop. */
export function moveFor(
  pack: Pack,
  standing: Standing,
  ahead: Step[],
  found: Recognition,
  data?: Judgement,
): Move {
  const commit = ahead.find(({ commits }) => commits);
  const last = pack.transitions.find(
    ({ commits, to, from }) =>
      commits && !commitsFrom(pack, [to]) && statesFrom(pack, [stateOf(pack, standing)]).has(from),
  );
  if (last && data?.verdict === 'confirmed' && (found.kind !== 'same' || !standing.hasCommitted))
    return { doubted: last };
  const step = pack.transitions.find(({ id }) => 'step' in found && id === found.step);
  if (found.kind === 'ahead' && step) {
    const reason = 'A person has done the steps up to there.';
    return step.commits || step.when
      ? { made: step }
      : { event: { kind: 'moved', to: step.to, reason, settled: true } };
  }
  if (found.kind === 'committed') return commit && { doubted: commit };
  // An empty form or a closed dialog is also what saving leaves behind.
  const silent = commit?.effects.every(({ kind }) => kind === 'closed' || kind === 'redrawn') ?? true;
  const looksSaved =
    found.kind === 'lost' ||
    (found.kind === 'behind' && found.cause === 'closed' && (silent || data !== undefined));
  const suspect = commit ?? last;
  if (suspect && looksSaved && standing.disturbedBy === 'person' && !data?.untouched)
    return { doubted: suspect };
  if (found.kind === 'lost')
    return { event: restart(pack, standing, 'What it had entered is no longer there.') };
  return step && found.kind === 'behind' ? goBack(pack, standing, step, found) : undefined;
}
