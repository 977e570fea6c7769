import { LRUCache } from 'lru-cache';
import type { Evidence } from '../../artifacts-schema/agent.ts';
import type { Rule } from '../../artifacts-schema/guidance.ts';
import type { Interpretation } from '../../artifacts-schema/interpretation.ts';
import { Narration, transcriptOf } from '../../artifacts-schema/narration.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { describeStep } from '../compile/agent/evidence.ts';
import { picturesOf } from '../compile/agent/pictures.ts';
import type { Part } from '../models/provider.ts';
import { getArtifact, type Store } from '../store/store.ts';
import { presentTrace } from './raw-trace.ts';

const mostPictures = 8;

const section = (heading: string, lines: string[]): Part[] =>
  lines.length > 0 ? [{ text: `## ${heading}\n${lines.join('\n')}` }] : [];

const explained = ({ episodes, detours, uncertainties }: Interpretation): string[] => [
  ...episodes.flatMap(({ name, preconditions, intents, effects }) => [
    `- ${name}. Before: ${preconditions.join(' ')} After: ${effects.join(' ')}`,
    ...intents.map(({ steps, intent }) => `  - ${steps.join(', ')}: ${intent}`),
  ]),
  ...detours.map(({ when, advice }) => `- When: ${when} Do: ${advice}`),
  ...uncertainties.map(({ doubt }) => `- Not known: ${doubt}`),
];

async function presentPack(store: Store, pack: Pack): Promise<Part[]> {
  const { instruction, interpretation, parameters, goals = [], transitions, traces } = pack;
  const shown = transitions.filter(({ source }) => source && source.trace === traces[0]);
  const trace = traces[0] && (await getArtifact(store, Trace, traces[0]));
  const pictures = trace ? await picturesOf(store, shown, trace, mostPictures) : undefined;
  return [
    ...section('A demonstration, compiled', [
      `Its task: ${JSON.stringify(interpretation?.instruction ?? instruction ?? pack.name)}`,
      ...Object.entries(parameters).map(([name, parameter]) => `\${${name}}: ${JSON.stringify(parameter)}`),
    ]),
    ...section('What its steps were for', [
      ...(interpretation ? explained(interpretation) : []),
      ...goals.map(
        ({ steps, goal, done }) => `- ${steps.join(', ')} need judgement: ${goal} Done when: ${done}`,
      ),
    ]),
    ...transitions.flatMap((step) => [
      { text: describeStep(step, step.id) },
      ...(pictures?.get(step.id) ?? []),
    ]),
  ];
}

const ruleLine = ({ scope, when, prefer, avoid }: Rule) =>
  `- ${scope.id ? `At ${scope.id}. ` : ''}When: ${when} Do: ${prefer}${avoid ? ` Avoid: ${avoid}` : ''}`;

const presentGuidance = ({ guidance }: Pack): Part[] =>
  section('Guidance from earlier runs', guidance ? [guidance.summary, ...guidance.rules.map(ruleLine)] : []);

const presentNarration = (narration: Narration): Part[] =>
  section('What the person said as they worked', transcriptOf(narration)?.map(({ text }) => text) ?? []);

async function present(store: Store, { trace, pack, narration, guidance }: Evidence): Promise<Part[]> {
  return [
    ...(trace ? await presentTrace(store, await getArtifact(store, Trace, trace)) : []),
    ...(pack ? await presentPack(store, await getArtifact(store, Pack, pack)) : []),
    ...(narration ? presentNarration(await getArtifact(store, Narration, narration)) : []),
    ...(guidance ? presentGuidance(await getArtifact(store, Pack, guidance)) : []),
  ];
}

/** The one way by which a demonstration reaches a solo run's model. That run's own pack and harness know of none. */
export class Briefings {
  readonly #store: Store;
  readonly #made = new LRUCache<string, Part[]>({ max: 8 });

  constructor(store: Store) {
    this.#store = store;
  }

  async of(evidence: Evidence): Promise<Part[]> {
    const key = JSON.stringify(evidence);
    const parts = this.#made.get(key) ?? (await present(this.#store, evidence));
    this.#made.set(key, parts);
    return parts;
  }
}
