import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Proposed } from '../../artifacts-schema/inquiry.ts';
import type { PackIndex } from '../../artifacts-schema/pack-index.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import { describeVerifier } from '../../artifacts-schema/verifier-description.ts';
import { readIndex } from '../library/indexes.ts';
import { addDraft, readConfirmed, revisionsIn } from '../library/revisions.ts';
import { viewOf } from '../models/computer/view.ts';
import type { CallOptions, Model } from '../models/model.ts';
import type { Part } from '../models/provider.ts';
import type { RunLog } from '../run/run-log.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { graphInstructions, GraphReply, withGraph } from './graph.ts';
import { guidanceInstructions, GuidanceReply, type Revised, withGuidance } from './guidance.ts';

const most = { steps: 80, turns: 10, frames: 2 };

const listed = (heading: string, items: unknown[]) =>
  `${heading}:\n${items.map((item) => JSON.stringify(item)).join('\n') || 'none'}`;

const describePack = ({
  name,
  instruction,
  interpretation,
  parameters,
  start,
  states,
  transitions,
  goals = [],
  guidance,
  routines,
  verifiers,
}: Pack) =>
  [
    `Task: ${interpretation?.instruction ?? instruction ?? name}\nParameters: ${Object.keys(parameters).join(', ')}\nIt starts at: ${start}`,
    listed(
      'States',
      Object.entries(states).map(([id, state]) => ({ id, ...state })),
    ),
    listed('Transitions', [
      ...transitions.map(({ id, from, to, summary, commits }) => ({ id, from, to, summary, commits })),
      ...goals,
    ]),
    listed(
      'Interruptions, each leading to a state whenever it shows',
      (routines.interruptions ?? []).map(({ shows, to }) => ({ shows, to })),
    ),
    listed('Remedies, each leading to a state when its step would halt', routines.remedies ?? []),
    listed('Checks that every run must pass, which you cannot change', verifiers.map(describeVerifier)),
    listed('Rules', guidance?.rules ?? []),
    `Summary of the guidance so far: ${guidance?.summary ?? 'none'}`,
  ].join('\n\n');

async function describeRun(
  { store, standing }: RunLog,
  { outcome, reason, steps, values }: Receipt,
): Promise<Part[]> {
  const turns = standing.agency.episodes.flat().map(({ trouble, plan, taken, setback }) => ({
    ...{ trouble, reason: plan?.reason, next: plan?.next, setback },
    did: plan?.steps.slice(0, taken).map(({ description }) => description),
  }));
  const text = [
    `The run ended as ${outcome}: ${reason}\nIts values: ${JSON.stringify(values)}`,
    listed(
      'Its last steps',
      steps.slice(-most.steps).map(({ step, summary, status }) => ({ step, summary, status })),
    ),
    listed('What its model did', turns.slice(-most.turns)),
  ].join('\n\n');
  const pictured = steps
    .flatMap(({ step, frames: { after } }) => (after ? { step, after } : []))
    .slice(-most.frames);
  const frames = pictured.map(async ({ step, after }) => [
    { text: `The window after ${step}:` },
    { image: (await viewOf(await store.get(after), 'pixels')).image },
  ]);
  return [{ text }, ...(await Promise.all(frames)).flat()];
}

/** Revisions that were rolled back or never confirmed count too, so that an id means one rule for good. */
async function lastRuleNumber(store: Store, index: PackIndex): Promise<number> {
  const packs = await Promise.all(revisionsIn(index).map((revision) => getArtifact(store, Pack, revision)));
  return Math.max(
    0,
    ...packs.flatMap(
      ({ guidance }) => guidance?.rules.map(({ id }) => Number(id.slice('rule-'.length))) ?? [],
    ),
  );
}

/** A draft that waits, such as what the run learned, is built on and not replaced. */
export async function proposeFromFeedback(
  log: RunLog,
  { text, graph }: { text: string; graph: boolean },
  { model, ...options }: CallOptions & { model: Model },
): Promise<Proposed> {
  const {
    store,
    request: { name },
  } = log;
  const receipt = await getArtifact(store, Receipt, log.standing.receipt ?? '');
  const [index, confirmed] = await Promise.all([readIndex(store, name), readConfirmed(store, name)]);
  const base = index.draft ? await getArtifact(store, Pack, index.draft) : confirmed.pack;
  const stable = [{ text: describePack(base) }];
  const parts = [
    ...(await describeRun(log, receipt)),
    { text: `The person's feedback: ${JSON.stringify(text)}` },
  ];
  let [revised, remark]: [Revised | undefined, string] = [undefined, ''];
  if (graph) {
    const check = (reply: GraphReply) => withGraph(base, reply).faults;
    const reply = await model.ask(
      { purpose: 'graph-feedback', system: graphInstructions, stable, parts },
      GraphReply,
      { ...options, check },
    );
    [revised, remark] = [withGraph(base, reply), reply.remark];
  } else {
    const number = await lastRuleNumber(store, index);
    const check = (reply: GuidanceReply) => withGuidance(base, reply, number).faults;
    const prompt = { purpose: 'feedback', system: guidanceInstructions, stable, parts };
    revised = withGuidance(base, await model.ask(prompt, GuidanceReply, { ...options, check }), number);
  }
  const { pack, changes } = revised;
  if (changes.length === 0)
    throw new UsageError(`The feedback led to no change. ${remark || 'For a change of steps, add --graph.'}`);
  pack.notes.push(
    `Feedback on ${receipt.runId}: ${text}`,
    ...changes.map((change) => `  ${change}`),
    ...(remark ? [`  ${remark}`] : []),
  );
  const draftsBase = index.history.findLast(
    ({ revision, base: from }) => revision === index.draft && from,
  )?.base;
  return {
    ...{ name, revision: await putArtifact(store, Pack, pack), changes, after: index.draft },
    base: draftsBase ?? confirmed.revision,
    run: receipt.runId,
    conflicts: pack.questions.map((question) => question.text),
  };
}

/** Safe to repeat. */
export async function makeDraft(store: Store, { name, revision, base, run, after }: Proposed): Promise<void> {
  const index = await readIndex(store, name);
  if (revision === (index.draft ?? index.confirmed)) return;
  if (index.draft !== after)
    throw new UsageError(`"${name}" got another draft meanwhile. Give the feedback again.`);
  await addDraft(store, await getArtifact(store, Pack, revision), 'feedback', { base, run });
}
