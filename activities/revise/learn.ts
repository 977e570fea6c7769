import type { PlannedStep } from '../../artifacts-schema/agent.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { stringsIn } from '../../artifacts-schema/pack-soundness.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import type { Sign, Step } from '../../artifacts-schema/step.ts';
import type { Consultation } from '../agent/agency.ts';
import { freeName } from '../compile/names.ts';
import { readIndex } from '../library/indexes.ts';
import { addDraft } from '../library/revisions.ts';
import type { RunLog } from '../run/run-log.ts';
import { putArtifact } from '../store/store.ts';

const takenIn = ({ plan, taken }: Consultation): PlannedStep[] => plan?.steps.slice(0, taken) ?? [];

/** Each look gives an untaught window a new name. Those with the same evidence become one window of the pack. */
function withWindows<Part>(pack: Pack, turn: Consultation, part: Part): Part {
  const names = new Map<string, string>();
  for (const name of new Set(stringsIn(part, (key) => key === 'window'))) {
    const evidence = turn.plan?.windows[name];
    if (!evidence) continue;
    const isSame = ([other, known]: [string, unknown]) =>
      other.startsWith('learned') && JSON.stringify(known) === JSON.stringify(evidence);
    const learned =
      Object.entries(pack.windows).find(isSame)?.[0] ?? freeName('learned window', '', '-', pack.windows);
    pack.windows[learned] = evidence;
    names.set(name, learned);
  }
  const rename = (key: string, value: unknown) =>
    key === 'window' ? (names.get(value as string) ?? value) : value;
  return JSON.parse(JSON.stringify(part, rename)) as Part;
}

/** A later look knows better what a step opened, so its evidence stands in for the plan's guess. */
function stepsOf(pack: Pack, turns: Consultation[]): Step[] {
  const steps = turns.flatMap((turn) =>
    withWindows(
      pack,
      turn,
      takenIn(turn).map(({ step }) => step),
    ),
  );
  return steps.map((step, index) => ({
    ...step,
    timeoutMs: undefined,
    effects: step.effects.map((effect) => {
      const next = steps[index + 1]?.window;
      return effect.kind === 'opened' && next?.startsWith('learned') ? { ...effect, window: next } : effect;
    }),
  }));
}

function addState(pack: Pack, state: Pack['states'][string]): string {
  const name = freeName('learned', '', '-', pack.states);
  pack.states[name] = state;
  return name;
}

function addChain(pack: Pack, steps: Step[], from: string, end: string): void {
  let state = from;
  for (const [index, step] of steps.entries()) {
    const id = freeName(
      'learned step',
      '',
      '-',
      Object.fromEntries(pack.transitions.map((other) => [other.id, true])),
    );
    const to = index === steps.length - 1 ? end : addState(pack, {});
    pack.transitions.push({ ...step, id, from: state, to });
    state = to;
  }
}

function addRoutine(pack: Pack, turns: Consultation[], description: string): string {
  const entry = addState(pack, { description });
  addChain(pack, stepsOf(pack, turns), entry, addState(pack, { terminal: 'return' }));
  return entry;
}

function addInterruption(pack: Pack, turns: Consultation[], sign: Omit<Sign, 'to'>): string | undefined {
  const interruptions = (pack.routines.interruptions ??= []);
  if (interruptions.some(({ window, shows }) => JSON.stringify({ window, shows }) === JSON.stringify(sign)))
    return undefined;
  const to = addRoutine(pack, turns, 'An interruption that a model dealt with.');
  interruptions.push({ ...sign, to });
  return `the interruption "${to}"`;
}

/** A step may fail in the same words for another cause, so whoever confirms one that commits is told so. */
function addRemedy(pack: Pack, turns: Consultation[]): string | undefined {
  const [step, reason] = [turns[0]?.trouble?.step, turns[0]?.plan?.answers];
  if (step === undefined || reason === undefined) return undefined;
  const isKnown = pack.routines.remedies?.some((other) => other.step === step && other.reason === reason);
  if (isKnown === true) return undefined;
  const to = addRoutine(pack, turns, `What a model did so that ${step} could go on.`);
  (pack.routines.remedies ??= []).push({ step, reason, to });
  const commits = turns.flatMap(takenIn).filter((planned) => planned.step.commits);
  const doing = commits.map((planned) => planned.step.summary).join('; ');
  if (commits.length > 0)
    pack.notes.push(
      `The remedy "${to}" commits with nobody's approval (${doing}) whenever ${step} halts with: ${reason} Confirm it only if that is always right.`,
    );
  return `the remedy "${to}"`;
}

/** Says what it added to `pack`. */
function addRecovery(pack: Pack, episode: Consultation[]): string | undefined {
  const turns = episode.filter((turn) => turn.taken > 0);
  const [first] = turns;
  const planned = turns.flatMap(takenIn);
  if (!first?.trouble || episode.some(({ setback }) => setback !== undefined)) return undefined;
  const said = planned.map(({ step }) => step.summary).join('; ');
  const [only] = planned;
  if (only?.retargets && planned.length === 1) {
    // What a look-up proves rests on the control that a person showed.
    if (only.step.proves) return undefined;
    addChain(pack, [only.step], only.step.from, only.step.to);
    return `another control for ${only.step.id}`;
  }
  if (planned.some(({ retargets }) => retargets)) return undefined;
  const sign = first.plan?.sign;
  const routine = sign
    ? addInterruption(pack, turns, withWindows(pack, first, sign))
    : addRemedy(pack, turns);
  return routine && `${routine} (${said})`;
}

/** The pack with a run's recoveries as guarded steps, if any of them can be kept. */
export function withRecoveries(base: Pack, episodes: Consultation[][]): Pack | undefined {
  const pack = structuredClone(base);
  const added = episodes.flatMap((episode) => addRecovery(pack, episode) ?? []);
  pack.notes.push(...added.map((what) => `Learned from a verified run: ${what}.`));
  const used = new Set(stringsIn([pack.transitions, pack.routines], (key) => key === 'window'));
  for (const name of Object.keys(pack.windows))
    if (!used.has(name) && !Object.hasOwn(base.windows, name)) delete pack.windows[name];
  return added.length > 0 ? Pack.safeParse(pack).data : undefined;
}

/** Drafts what a verified run worked out, unless that would replace a draft or undo a newer revision. Safe to repeat. */
export async function learnFrom({ store, request, standing }: RunLog, base: Pack): Promise<Hash | undefined> {
  const pack = withRecoveries(base, standing.agency.episodes);
  // The pack may have been deleted meanwhile.
  const index = pack && (await readIndex(store, base.name).catch(() => undefined));
  if (!pack || index?.confirmed !== request.revision) return undefined;
  const hash = await putArtifact(store, Pack, pack);
  if (index.draft !== undefined) return index.draft === hash ? hash : undefined;
  return (await addDraft(store, pack, 'learned', { base: request.revision, run: request.runId })).revision;
}
