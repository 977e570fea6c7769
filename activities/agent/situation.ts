import type { AgentSetup } from '../../artifacts-schema/agent.ts';
import { centreOf, project } from '../../artifacts-schema/geometry.ts';
import type { Scope } from '../../artifacts-schema/guidance.ts';
import type { Control, Situation, StepOutline, Turn } from '../../artifacts-schema/harness.ts';
import type { Coordinates } from '../../artifacts-schema/model.ts';
import type { Scene } from '../../artifacts-schema/operations/scene.ts';
import { stepsFrom } from '../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { type Element, isWholeScreen } from '../../artifacts-schema/screen.ts';
import { partsOf, type Values } from '../../artifacts-schema/template.ts';
import { labelOf } from '../../targets/perception/element-evidence.ts';
import { isContainer } from '../compile/element-target.ts';
import { shownSize } from '../models/computer/view.ts';
import { stateOf } from '../run/route.ts';
import { currentValues } from '../run/run-values.ts';
import type { Standing } from '../run/standing.ts';
import { hashOf } from '../store/blobs.ts';
import type { Consultation } from './agency.ts';
import { goalAt } from './need.ts';
import { instructionsOf } from './same-wording.ts';

const usualHorizon = 8;

const outline = ({ id, summary, commits }: StepOutline): StepOutline => ({ id, summary, commits });

/** A secret has no value here, and is shown by its name. */
const spelled = (template: string, values: Values) =>
  partsOf(template)
    .map((part) => ('text' in part ? part.text : (values[part.name] ?? `<${part.name}>`)))
    .join('');

/** A caret blinks, so pixels count only where there are no controls to go by. */
export function digestOf({ windows, png }: Scene): string {
  const told = windows.map(({ window, elements }) => [
    window.title,
    elements.map(({ name, value, states, bounds }) => [name, value, states, bounds.y]),
  ]);
  const described = windows.every(
    ({ window, elements }) => elements.length > 0 || (isWholeScreen(window) && !window.focused),
  );
  return hashOf(described ? Buffer.from(JSON.stringify(told)) : png).slice(0, 16);
}

export function windowsOf(
  pack: Pack,
  { windows, area }: Scene,
  coordinates: Coordinates,
): Situation['windows'] {
  const grid = {
    x: 0,
    y: 0,
    ...(coordinates === 'pixels' ? shownSize(area) : { width: 1000, height: 1000 }),
  };
  const control = (element: Element, around: Element[]): Control => {
    const { role, name, value, states, bounds } = element;
    const { x, y } = project(centreOf(bounds), area, grid);
    const shown = role === 'password text' || value === name ? undefined : value;
    return {
      role,
      name: name || (labelOf(element, around) ?? ''),
      value: shown,
      states,
      at: [Math.round(x), Math.round(y)],
    };
  };
  return windows.map(({ name, window: { title, kind, focused }, elements }) => ({
    ...{ title, kind, focused, taught: Object.hasOwn(pack.windows, name) },
    controls: elements
      .filter((element) => !isContainer(element) && element.role !== 'separator')
      .map((element) => control(element, elements)),
  }));
}

function turnOf({ screen, plan, failure, taken, setback }: Consultation): Turn {
  const did = plan?.steps.slice(0, taken).map(({ description }) => description) ?? [];
  const planned = plan?.next === 'give-up' ? 'gave up' : setback === undefined ? 'worked' : 'setback';
  const ending = plan ? planned : failure?.passing ? 'passing' : 'failed';
  return { screen, ending, said: plan?.reason ?? failure?.message ?? '', did, setback };
}

function needOf(pack: Pack, standing: Standing, values: Values): Situation['need'] {
  const goal = goalAt(pack, standing);
  const { step: id, reason = '' } = standing.agency.trouble ?? {};
  const step = pack.transitions.find((other) => other.id === id);
  if (!goal) return { kind: 'recovery', step: step && outline(step), reason };
  const shownOnce = pack.transitions.filter((other) => goal.steps.includes(other.id)).map(outline);
  return {
    kind: 'goal',
    goal: spelled(goal.goal, values),
    done: spelled(goal.done, values),
    commits: goal.commits,
    shownOnce,
  };
}

/** All that a harness may know of a run, apart from its screen. */
export function situationOf(
  pack: Pack,
  standing: Standing,
  { solo }: AgentSetup,
): Omit<Situation, 'windows' | 'screen' | 'hasStrongModel' | 'computerUse'> {
  const { agency } = standing;
  const [state, values, goal] = [
    stateOf(pack, standing),
    currentValues(pack, standing),
    goalAt(pack, standing),
  ];
  const exits = [...pack.transitions, ...(pack.goals ?? [])].filter(({ from }) => from === state);
  const near = {
    global: [undefined],
    state: [state],
    transition: exits.map(({ id }) => id),
    terminal: exits.map(({ to }) => to),
  };
  const applies = ({ kind, id }: Scope) => near[kind].some((other) => other === id);
  const planned = agency.stepsTaken.filter(({ retargets }) => !retargets);
  const done = standing.steps
    .filter(({ status, step }) => status === 'done' && !planned.some((other) => other.step.id === step))
    .map(({ step: id, summary, commits }) => ({ id, summary, commits }));
  const [instruction = pack.name] = instructionsOf(pack).slice(-1);
  return {
    task: {
      instruction: spelled(instruction, values),
      values: standing.values,
      actionKinds: pack.actionKinds,
      guidanceSummary: pack.guidance?.summary,
      horizon: solo?.horizon ?? usualHorizon,
      solo: solo !== undefined,
    },
    need: needOf(pack, standing, values),
    done,
    ahead: stepsFrom(pack, [goal?.to ?? state]).map(outline),
    committed: [
      ...done.filter(({ commits }) => commits).map(({ summary }) => summary),
      ...planned.filter(({ step }) => step.commits).map(({ description }) => description),
    ],
    rules: pack.guidance?.rules.filter(({ scope }) => applies(scope)) ?? [],
    detours: (pack.interpretation?.detours ?? [])
      .filter(({ from }) => from === state)
      .map(({ when, advice }) => ({ when: spelled(when, values), advice: spelled(advice, values) })),
    turns: agency.turns.map(turnOf),
  };
}
