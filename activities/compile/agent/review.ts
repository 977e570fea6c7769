import { isKnown, stringsIn } from '../../../artifacts-schema/pack-soundness.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { Id } from '../../../artifacts-schema/target.ts';
import { namesIn, reference } from '../../../artifacts-schema/template.ts';
import { ParameterName } from '../../../artifacts-schema/template-schemas.ts';
import { lettersAndDigits } from '../../../targets/perception/typed-text.ts';
import { type Evidence, isProposed } from './evidence.ts';
import { type Proposal, stepsIn } from './proposal.ts';

type Check = (proposal: Proposal, evidence: Evidence) => Iterable<string>;

const partition: Check = function* ({ episodes }, { draft }) {
  let next = 1;
  for (const { firstStep, lastStep } of episodes.flatMap(({ intents }) => intents)) {
    if (firstStep !== next || lastStep < firstStep)
      yield `an intent covers steps ${firstStep} to ${lastStep}, but must run forwards from step ${next}`;
    next = lastStep + 1;
  }
  const { length } = draft.transitions;
  if (next !== length + 1) yield `the intents end at step ${next - 1}, but the last step is ${length}`;
};

const citations: Check = function* ({ judgements, alsoCommits, detours, uncertainties, claims }, { draft }) {
  const cited = [
    ...judgements.flatMap(({ firstStep, lastStep }) => [firstStep, lastStep]),
    ...alsoCommits.map(({ step }) => step),
    ...[...detours, ...uncertainties, ...claims].flatMap(({ steps }) => steps),
  ];
  for (const step of new Set(cited)) if (!draft.transitions[step - 1]) yield `there is no step ${step}`;
};

const judgementsApart: Check = function* ({ judgements }, { draft }) {
  let reached = 0;
  for (const judgement of judgements.toSorted((a, b) => a.firstStep - b.firstStep)) {
    const { firstStep, lastStep } = judgement;
    const name = `the judgement of steps ${firstStep} to ${lastStep}`;
    if (firstStep <= reached || lastStep < firstStep) yield `${name} overlaps another, or runs backwards`;
    const steps = stepsIn(draft.transitions, judgement);
    if (steps.some(({ from }, index) => index > 0 && from !== steps[index - 1]?.to))
      yield `${name} is not one unbroken path`;
    reached = lastStep;
  }
};

/** The states that steps lead to from `state`, itself included. */
function reachable(steps: Step[], state: string): Set<string> {
  const reached = new Set([state]);
  for (const at of reached) for (const { from, to } of steps) if (from === at) reached.add(to);
  return reached;
}

const terminals: Check = function* ({ failures, detours }, { draft }) {
  const taken = new Set(Object.keys(draft.states));
  for (const { id } of failures) {
    if (taken.has(id) || !Id.safeParse(id).success) yield `"${id}" is not a new id of letters, digits and -`;
    if (!detours.some(({ to }) => to === id)) yield `no detour leads to the failure "${id}"`;
    taken.add(id);
  }
};

const edges: Check = function* ({ failures, detours, alsoCommits }, { draft: { states, transitions } }) {
  const harmless = transitions.filter(
    ({ commits }, index) => !commits && !alsoCommits.some(({ step }) => step === index + 1),
  );
  for (const { from, to } of detours) {
    const name = `the detour from "${from}" to "${to}"`;
    if (!transitions.some((step) => step.from === from))
      yield `${name} must start in a state that a step leaves`;
    else if (failures.some(({ id }) => id === to)) continue;
    else if (!Object.hasOwn(states, to)) yield `${name} must end in a state or in one of your failures`;
    else if (!reachable(harmless, from).has(to) && !reachable(harmless, to).has(from))
      yield `${name} crosses a commit, which would then be repeated or left out`;
  }
};

const parameterNames: Check = function* ({ parameters }, evidence) {
  const { draft } = evidence;
  const given = new Set<string>();
  for (const { name, renameTo = name } of parameters) {
    if (!Object.hasOwn(draft.parameters, name)) yield `"${name}" is not a parameter, and you cannot add one`;
    else if (renameTo === name) continue;
    else if (!isProposed(evidence, name)) yield `"${name}" was not proposed, so it keeps its name`;
    else if (
      !ParameterName.safeParse(renameTo).success ||
      isKnown(draft, renameTo, true) ||
      given.has(renameTo)
    )
      yield `"${renameTo}" is not a free name of letters, digits and _`;
    given.add(renameTo);
  }
};

const references: Check = function* (proposal, { draft }) {
  const renamed = proposal.parameters.map(({ renameTo }) => renameTo);
  for (const name of new Set(stringsIn(proposal, (key) => key !== 'quote').flatMap(namesIn)))
    if (!isKnown(draft, name, true) && !renamed.includes(name)) yield `${reference(name)} is not a parameter`;
};

const narration: Check = function* ({ claims, episodes }, { speech }) {
  const said = lettersAndDigits(speech.map(({ text }) => text).join(' '));
  for (const { quote } of claims)
    if (!lettersAndDigits(quote) || !said.includes(lettersAndDigits(quote)))
      yield `the narration does not say ${JSON.stringify(quote)}`;
  const narrated = episodes.some(({ intents }) => intents.some(({ basis }) => basis === 'narrated'));
  if (narrated && claims.every(({ verdict }) => verdict === 'rejected'))
    yield 'an intent is "narrated", but no claim from the narration stands behind it';
};

const checks = [
  partition,
  citations,
  judgementsApart,
  terminals,
  edges,
  parameterNames,
  references,
  narration,
];

/** What is wrong with a proposal, in words that its author can act on. */
export const faultsIn = (proposal: Proposal, evidence: Evidence): string[] =>
  checks.flatMap((check) => [...check(proposal, evidence)]);
