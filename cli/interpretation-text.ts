import type { Guidance } from '../artifacts-schema/guidance.ts';
import type { Detour, Episode, Goal, Interpretation } from '../artifacts-schema/interpretation.ts';
import type { ModelCall } from '../artifacts-schema/model.ts';
import { shortHash } from '../artifacts-schema/short-hash.ts';
import type { Pack } from '../artifacts-schema/pack.ts';
import { oneLine } from './output.ts';

type Section = [heading: string, lines: string[]];

const stretchOf = (steps: string[]) => (steps.length > 1 ? `${steps[0]} to ${steps.at(-1)}` : steps.join(''));

export function describeCall({
  model,
  effort,
  tokens,
  costUsd,
  latencyMs,
  failure,
  exchange,
}: ModelCall): string {
  const counted =
    tokens && `${tokens.input + tokens.cacheRead + tokens.cacheWrite} tokens in, ${tokens.output} out`;
  return [
    effort ? `${model} (${effort})` : model,
    `${(latencyMs / 1000).toFixed(1)} s`,
    counted ?? 'tokens unknown',
    costUsd === undefined ? 'cost unknown' : `$${costUsd.toFixed(4)}`,
    ...(failure ? [`failed: ${failure}`] : []),
    ...(exchange ? [`exchange ${shortHash(exchange)}`] : []),
  ].join(', ');
}

const describeGoal = ({ id, steps, goal, done, commits }: Goal) => [
  `${id}, in place of ${stretchOf(steps)}: ${goal}${commits ? '  [commits]' : ''}`,
  `  done when: ${done}`,
];

const describeEpisode = ({ name, preconditions, intents, effects }: Episode) => [
  name,
  ...preconditions.map((condition) => `  before: ${condition}`),
  ...intents.map(({ steps, intent, basis }) => `  ${stretchOf(steps)}: ${intent} (${basis})`),
  ...effects.map((effect) => `  after: ${effect}`),
];

const describeDetour = ({ kind, from, to, when, advice }: Detour) => [
  `${kind}, ${from} -> ${to}: ${when}`,
  `  ${advice}`,
];

const describeGuidance = ({ summary, rules }: Guidance) => [
  summary,
  ...rules.flatMap(({ id, scope, when, prefer, avoid }) => [
    `${id} (${scope.kind}${scope.id ? ` ${scope.id}` : ''}): ${when}`,
    `  prefer: ${prefer}`,
    ...(avoid ? [`  avoid: ${avoid}`] : []),
  ]),
];

function sectionsOf({ states }: Pack, interpretation: Interpretation): Section[] {
  const { instruction, episodes, detours, uncertainties, narration, calls } = interpretation;
  const ends = Object.entries(states).filter(([, { terminal, description }]) => terminal && description);
  const claims = (narration?.claims ?? []).flatMap(({ verdict, claim, quote, reason, steps }) => [
    `${verdict}: ${claim} (${steps.join(', ')})`,
    `  ${JSON.stringify(quote)}: ${reason}`,
  ]);
  return [
    ['The task, as a model understood it', [instruction]],
    ['Episodes', episodes.flatMap(describeEpisode)],
    ['Ends', ends.map(([id, { terminal, description }]) => `${id} (${terminal}): ${description}`)],
    ['Detours, which were not demonstrated', detours.flatMap(describeDetour)],
    ['Uncertain', uncertainties.map(({ doubt, steps }) => `${doubt} (${steps.join(', ')})`)],
    ['Claims in the narration', claims],
    [`Model calls, ${narration ? 'with' : 'without'} narration`, calls.map(describeCall)],
  ];
}

export function interpretationSections(pack: Pack): Section[] {
  const sections: Section[] = [
    ['Goals, which need a model at every run', (pack.goals ?? []).flatMap(describeGoal)],
    ['Guidance, for a model that a run asks', pack.guidance ? describeGuidance(pack.guidance) : []],
    ...(pack.interpretation ? sectionsOf(pack, pack.interpretation) : []),
  ];
  return sections.map(([heading, lines]) => [heading, lines.map(oneLine)]);
}
