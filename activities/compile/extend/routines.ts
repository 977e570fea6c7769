import { UsageError } from '../../../artifacts-schema/errors.ts';
import { relativeTo } from '../../../artifacts-schema/geometry.ts';
import type { RoutineKind } from '../../../artifacts-schema/pack-graph.ts';
import { parametersUsedBy } from '../../../artifacts-schema/pack-soundness.ts';
import type { Effect, Sign } from '../../../artifacts-schema/step.ts';
import { matches } from '../../../artifacts-schema/template.ts';
import { textAt } from '../../../targets/perception/read-text.ts';
import { echoPattern } from '../patterns.ts';
import { wordsIn } from '../sayings.ts';
import type { LooseStep } from '../steps.ts';
import type { Graft } from './graft.ts';
import { differenceOf, identityOf, type Parting, presenceOf } from './telling-apart.ts';

type Signed = Exclude<RoutineKind, 'look-up' | 'remedy'>;

const listOf = { interruption: 'interruptions', 'log-in': 'logIn', abandon: 'abandon' } as const;
const declining = /^_?(no|close|cancel|dismiss|later|not now|skip|remind me later|no,? thanks)\W*$/i;
const acknowledging = /^(ok|got it)\W*$/i;
/** With nothing to abandon, its steps may rightly have no effect. */
const abandonTimeoutMs = 2000;

async function captionOf({ line }: Graft, { target, source }: LooseStep, { view }: Parting): Promise<string> {
  if (target?.element) return target.element.name ?? '';
  const press = line.demonstration.trace.events.find(({ id }) => id === source.events[0]);
  const frame = await line.demonstration.frame(view);
  if (!frame || press?.kind !== 'input' || !('at' in press.input)) return '';
  return (await textAt(frame, relativeTo(press.input.at, view.window.bounds)))?.text ?? '';
}

/** Declining, or acknowledging a notice that offers no choice, changes nothing that lasts. */
async function onlyDismisses(graft: Graft, parting: Parting, [step, another]: LooseStep[]): Promise<boolean> {
  if (!step || another || step.action.kind !== 'click') return false;
  const caption = await captionOf(graft, step, parting);
  if (declining.test(caption)) return true;
  return acknowledging.test(caption) && !/\?|\b(cancel|no)\b/i.test(await wordsIn(graft.line, parting.view));
}

/** What became of the task's windows depends on where the routine came up, and the interrupted step checks that. */
function forAnywhere(graft: Graft, step: LooseStep, last: boolean): LooseStep {
  const stays = (effect: Effect) =>
    graft.isNew(effect.window)
      ? effect.kind !== 'title'
      : effect.window === step.window &&
        (!last || (effect.kind === 'closed' && graft.line.windows.evidence[step.window]?.kind !== 'main'));
  // What the task had entered by then is no concern of the routine's.
  const needs = step.needs?.filter(
    (need) =>
      need.window === step.window && (graft.isNew(need.window) || parametersUsedBy(need).length === 0),
  );
  return { ...step, needs, effects: step.effects.filter(stays) };
}

async function showsOf(graft: Graft, kind: Signed, parting: Parting): Promise<Effect[]> {
  const { line, earlier, taskSteps } = graft;
  if (graft.isNew(parting.window)) return identityOf(line, parting);
  if (kind === 'abandon') return parting.step ? presenceOf(parting.step) : [];
  const usual = await Promise.all([earlier.of(taskSteps, 'before'), earlier.of(taskSteps, 'after')]);
  return differenceOf(line, parting, usual.flat());
}

/** A log-in page may give the main window another title, by which a run has to find it. */
function allowTitle({ pack, line }: Graft, { window }: Sign, { view }: Parting): void {
  const evidence = pack.windows[window];
  const title = echoPattern(view.window.title, line.windows.typed);
  const isKnown = (pattern: string) => /\$\{\p{L}/u.test(pattern) || matches(pattern, {}, view.window.title);
  if (evidence?.origin === 'start' && !evidence.titles.some(isKnown)) evidence.titles.push(title);
}

/** Two signs are the same if they look for the same in windows that are known by the same. */
const gistOf = ({ pack }: Graft, { window, shows }: Sign) =>
  JSON.stringify([pack.windows[window]?.titles, shows], (key, value: unknown) =>
    key === 'window' ? undefined : value,
  );

/** It takes the place of any routine with the same sign. With a `failure` state, it ends there. */
export async function addRoutine(
  graft: Graft,
  kind: Signed,
  parting: Parting,
  steps: LooseStep[],
  failure?: string,
) {
  const { pack } = graft;
  if (steps.length === 0 && failure === undefined)
    throw new UsageError(`The demonstration takes no step that the task does not, so it teaches no ${kind}.`);
  const shows = await showsOf(graft, kind, parting);
  const harmless = kind !== 'interruption' || (await onlyDismisses(graft, parting, steps));
  const path = steps.map((step, index) => ({
    ...forAnywhere(graft, step, index === steps.length - 1),
    ...(harmless && { commits: false }),
    ...(kind === 'abandon' && { timeoutMs: abandonTimeoutMs }),
    // The window may have changed its words since the sign was seen.
    ...(index === 0 && { needs: [...shows, ...(step.needs ?? [])] }),
  }));
  const end = failure ?? graft.addState(`${kind} done`, { terminal: 'return' });
  const sign = { ...graft.adopt({ window: parting.window, shows }), to: graft.addPath(kind, path, end) };
  if (kind === 'log-in') allowTitle(graft, sign, parting);
  for (const list of kind === 'abandon' ? [listOf.abandon] : [listOf.interruption, listOf['log-in']])
    pack.routines[list] &&= pack.routines[list].filter(
      (other) => gistOf(graft, other) !== gistOf(graft, sign),
    );
  (pack.routines[listOf[kind]] ??= []).push(sign);
  if (harmless && steps.some(({ commits }) => commits))
    pack.notes.push(`The ${kind} "${sign.to}" is taken to commit nothing, so its steps may be repeated.`);
}
