import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Goal, Interpretation } from '../../../artifacts-schema/interpretation.ts';
import type { ModelCall } from '../../../artifacts-schema/model.ts';
import { parametersUsedBy, renamed } from '../../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import { type Proposal, stepsIn } from './proposal.ts';

export type Provenance = { calls: ModelCall[]; narration?: Hash };

const idsOf = (steps: Step[]) => steps.map(({ id }) => id);

/** These two marks are all that a model can put on a step, and each only restricts what a run does. */
function marked(steps: Step[], { judgements, alsoCommits }: Proposal): Step[] {
  return steps.map((step, index) => {
    const judgement = judgements.find((stretch) => stepsIn(steps, stretch).includes(step));
    const commits = step.commits || alsoCommits.some((added) => added.step === index + 1);
    return { ...step, commits, judgement: judgement?.why ?? step.judgement };
  });
}

/** A draft that extends an earlier revision has that revision's goals, which stay unless they are restated. */
function goalsOf({ goals: earlier = [] }: Pack, all: Step[], { judgements }: Proposal): Goal[] | undefined {
  const added = judgements.flatMap(({ goal, done, ...stretch }) => {
    const steps = stepsIn(all, stretch);
    const [from, to] = [steps[0]?.from, steps.at(-1)?.to];
    return from && to
      ? [{ from, to, goal, done, commits: steps.some(({ commits }) => commits), steps: idsOf(steps) }]
      : [];
  });
  const restated = new Set(added.flatMap(({ steps }) => steps));
  const goals = [...earlier.filter(({ steps }) => !steps.every((id) => restated.has(id))), ...added];
  return goals.length > 0
    ? goals.map((goal, index) => ({ ...goal, kind: 'goal', id: `goal-${index + 1}` }))
    : undefined;
}

function statesOf({ states }: Pack, { success, failures }: Proposal): Pack['states'] {
  const known = Object.entries(states).map(([id, state]) => [
    id,
    state.terminal === 'success' ? { ...state, description: success } : state,
  ]);
  const added = failures.map(({ id, description }) => [id, { description, terminal: 'failure' }]);
  return Object.fromEntries([...known, ...added]) as Pack['states'];
}

function interpretationOf(all: Step[], proposal: Proposal, { calls, narration }: Provenance): Interpretation {
  const cite = <T extends { steps: number[] }>({ steps, ...rest }: T) => ({
    ...rest,
    steps: idsOf(all.filter((_, index) => steps.includes(index + 1))),
  });
  return {
    instruction: proposal.instruction,
    episodes: proposal.episodes.map((episode) => ({
      ...episode,
      intents: episode.intents.map(({ intent, basis, ...stretch }) => ({
        steps: idsOf(stepsIn(all, stretch)),
        intent,
        basis,
      })),
    })),
    detours: proposal.detours.map(cite),
    uncertainties: proposal.uncertainties.map(cite),
    narration: narration ? { source: narration, claims: proposal.claims.map(cite) } : undefined,
    calls,
  };
}

function withParameters(pack: Pack, { parameters: described }: Proposal): Pack {
  const entryOf = (name: string) => described.find((entry) => entry.name === name);
  const rename = (name: string) => entryOf(name)?.renameTo ?? name;
  // An example, a default or a command is plain text, even where it looks like a template.
  const { parameters, routines, ...templates } = pack;
  const named = Object.entries(parameters).map(
    ([name, parameter]) =>
      [
        rename(name),
        { ...parameter, description: entryOf(name)?.description ?? parameter.description },
      ] as const,
  );
  return { ...renamed(templates, rename), routines, parameters: Object.fromEntries(named) };
}

/** A goal works a value out afresh, while the verifier goes on expecting the parameter's. */
function verifierNotes({ verifiers }: Pack, steps: Step[]): string[] {
  const checked = parametersUsedBy(verifiers);
  return steps
    .filter(
      ({ judgement, action }) => judgement && parametersUsedBy(action).some((name) => checked.includes(name)),
    )
    .map(
      ({ id }) =>
        `${id} needs judgement, and a verifier expects the parameter that it types. Check that the verifier still fits.`,
    );
}

/** The draft with a proposal that passed review written into it. */
export function annotate(draft: Pack, proposal: Proposal, provenance: Provenance): Pack {
  const transitions = marked(draft.transitions, proposal);
  const commitNotes = proposal.alsoCommits.map(
    ({ step, why }) => `A model marked ${transitions[step - 1]?.id} as a commit: ${why}`,
  );
  const annotated = {
    ...draft,
    instruction: draft.instruction ?? proposal.instruction,
    states: statesOf(draft, proposal),
    transitions,
    goals: goalsOf(draft, transitions, proposal),
    interpretation: interpretationOf(transitions, proposal, provenance),
    notes: [...draft.notes, ...commitNotes, ...verifierNotes(draft, transitions)],
  };
  return withParameters(annotated, proposal);
}
