import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Segment } from '../../../artifacts-schema/narration.ts';
import { routinesOf } from '../../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Sign, Step } from '../../../artifacts-schema/step.ts';
import type { Trace } from '../../../artifacts-schema/trace.ts';
import { describeEffect, describeVerifier } from '../../../artifacts-schema/verifier-description.ts';
import type { Part } from '../../models/provider.ts';
import type { Store } from '../../store/store.ts';
import { picturesOf } from './pictures.ts';

/** A model-free draft, the trace that was just compiled into it, and what the person said then, if that is to be used. */
export type Evidence = { draft: Pack; trace: Trace; traceHash: Hash; speech: Segment[] };

/** Code named it, and no one depends on that name yet. */
export const isProposed = ({ draft, trace }: Evidence, name: string): boolean =>
  !trace.extension && !Object.hasOwn(trace.parameters, name) && draft.parameters[name]?.type !== 'secret';

// People say what they are about to do, and start to while they finish the step before.
const overlapMs = 700;

function stepSpokenAt({ draft, trace, traceHash }: Evidence, { during }: Segment): Step | undefined {
  const spokenMs = during ? Math.min(during.startMs + overlapMs, during.endMs) : 0;
  const times = new Map(trace.events.map(({ id, timeMs }) => [id, timeMs]));
  const endOf = ({ source }: Step) => Math.max(...(source?.events ?? []).map((id) => times.get(id) ?? 0));
  return draft.transitions.find((step) => step.source?.trace === traceHash && endOf(step) >= spokenMs);
}

const listed = (heading: string, lines: string[]) =>
  `# ${heading}\n${lines.length > 0 ? lines.join('\n') : 'None.'}`;

const quoted = ({ text }: Segment) => `Narration: ${JSON.stringify(text)}`;

const describeSign = ({ window, shows, to }: Sign) =>
  `goes to "${to}" when ${window} shows${shows.map((effect) => ` (${describeEffect(effect)})`).join('')}`;

const otherWays = (draft: Pack) => [
  ...(draft.atStart ?? []).map((sign) => `At the start, a run ${describeSign(sign)}`),
  ...routinesOf(draft).map(
    ({ kind, entry, sign }) =>
      `For its ${kind} routine, a run ${sign ? describeSign(sign) : `goes to "${entry}"`}`,
  ),
  ...Object.entries(draft.states).flatMap(([id, { terminal }]) =>
    terminal ? [`"${id}" is an end: ${terminal}`] : [],
  ),
];

function overview(evidence: Evidence): string {
  const { draft, speech } = evidence;
  const parameters = Object.entries(draft.parameters).map(
    ([name, parameter]) =>
      `${name}${isProposed(evidence, name) ? ' (proposed)' : ''}: ${JSON.stringify(parameter)}`,
  );
  const windows = Object.entries(draft.windows).map(
    ([id, { application, kind, titles }]) =>
      `${id}: a ${kind} window of ${application}, titled ${JSON.stringify(titles)}`,
  );
  return [
    `# The task "${draft.name}"\nThe person's instruction: ${JSON.stringify(draft.instruction) ?? 'none was given.'}`,
    listed('Parameters', parameters),
    listed('Windows', windows),
    listed('Ends and routines that it already has', otherWays(draft)),
    listed('What is checked after a run, apart from the screen', draft.verifiers.map(describeVerifier)),
    listed('Notes and open questions from the code', [
      ...draft.notes,
      ...draft.questions.map(({ text }) => text),
    ]),
    speech.length > 0
      ? [
          '# Narration\nWhat was said at a known time is among the steps.',
          ...speech.filter(({ during }) => !during).map(quoted),
        ].join('\n')
      : listed('Narration', []),
    `# Steps\nThere are ${draft.transitions.length}. A run starts in the state "${draft.start}". Not every step has pictures.`,
  ].join('\n\n');
}

export function describeStep(step: Step, label: number | string): string {
  const {
    from,
    to,
    window,
    action,
    target,
    effects,
    commits,
    when,
    onlyWith,
    otherwise = [],
    judgement,
  } = step;
  const { picture: _, ...known } = target ?? {};
  return [
    `## Step ${label}: ${step.summary}${commits ? ' (a commit)' : ''}`,
    `From state "${from}" to "${to}", in the window ${window}.`,
    when &&
      `Taken ${when.item === 'more' ? 'while there are more items' : 'at the last item'} of ${when.list}.`,
    onlyWith && `Skipped when ${onlyWith} is blank.`,
    action.kind === 'type' && `Text: ${JSON.stringify(action.text)}`,
    target &&
      `${action.kind === 'key' || action.kind === 'type' ? 'The focus must be on' : 'Its target is found by'}: ${Object.keys(known).length > 0 ? JSON.stringify(known) : 'its picture alone'}`,
    effects.length > 0 && `Then it waits for: ${effects.map(describeEffect).join('; ')}`,
    ...otherwise.map((sign) => `Or else it ${describeSign(sign)}`),
    judgement && `It is already marked as needing judgement: ${judgement}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The demonstration in the order that it happened: what was said, what was done, and what that looked like. */
export async function presentEvidence(store: Store, evidence: Evidence): Promise<Part[]> {
  const { draft, trace, traceHash, speech } = evidence;
  const shown = draft.transitions.filter(({ source }) => source?.trace === traceHash);
  const pictures = await picturesOf(store, shown, trace);
  const timed = speech.filter(({ during }) => during);
  const spoken = Map.groupBy(timed, (segment) => stepSpokenAt(evidence, segment));
  const saidAt = (step?: Step) => (spoken.get(step) ?? []).map((segment) => ({ text: quoted(segment) }));
  const steps = draft.transitions.flatMap((step, index) => [
    ...saidAt(step),
    { text: describeStep(step, index + 1) },
    ...(pictures.get(step.id) ?? []),
  ]);
  return [{ text: overview(evidence) }, ...steps, ...saidAt(undefined)];
}
