import type { Pack } from './pack.ts';
import type { Action, Effect, Sign, Step } from './step.ts';
import type { Target } from './target.ts';
import { partsOf, reference, type Values } from './template.ts';
import { describeEffect, quote } from './verifier-description.ts';

function describeTarget({ element, text }: Target): string {
  if (!element) return text === undefined ? 'a picture' : `the text ${quote(text)}`;
  const { role, name, label, row, within } = element;
  const clues = Object.entries({ '': name, 'labelled ': label, 'in the row of ': row, 'within ': within });
  return [`the ${role}`, ...clues.flatMap(([words, clue]) => (clue ? [words + quote(clue)] : []))].join(' ');
}

function describeAction(action: Action): string {
  const held = 'modifiers' in action ? (action.modifiers ?? []).map((key) => `${key}+`).join('') : '';
  const button = 'button' in action && action.button !== 'left' ? `${action.button}-` : '';
  switch (action.kind) {
    case 'click':
      return `${held}${['', 'double ', 'triple '][action.count - 1]}${button}click`;
    case 'key':
      return `press ${held}${action.key}${(action.times ?? 1) > 1 ? ` ${action.times} times` : ''}`;
    case 'type':
      return `type ${quote(action.text)}`;
    case 'drag':
      return `${held}${button}drag${action.onto ? ` onto ${describeTarget(action.onto.target)},` : ''}`;
    case 'scroll':
      return `${held}scroll ${action.notches.x} right and ${action.notches.y} down`;
    case 'tick':
      return `set the tick to ${quote(action.on)}`;
    case 'read':
      return `read ${action.into}`;
    default:
      return `${held}${button}${action.kind}`;
  }
}

/** For a person. A model is given the whole of a control's evidence, by `describeEffect`. */
export function describeExpected(effect: Effect): string {
  if (effect.kind !== 'element') return describeEffect(effect);
  const { window, element, value, states = {} } = effect;
  const claims = [
    ...(value === undefined ? [] : [value === '' ? 'empty' : `holding ${quote(value)}`]),
    ...Object.entries(states).map(([state, on]) => (on ? state : `not ${state}`)),
  ];
  return [`${window} shows ${describeTarget({ element })}`, ...claims].join(', ');
}

export const describeSign = ({ window, shows }: Sign) =>
  shows.length > 0 ? shows.map(describeExpected).join(' and ') : `${window} is open`;

export function describeDoing({ action, target }: Pick<Step, 'action' | 'target'>): string {
  const where = action.kind === 'type' || action.kind === 'key' ? 'in' : 'on';
  return `${describeAction(action)}${target ? ` ${where} ${describeTarget(target)}` : ''}`;
}

/** Every program that a run of the pack may start. */
export const commandsOf = ({
  routines,
  verifiers,
}: Pack): { purpose: string; command: string[]; directory?: string }[] => [
  ...Object.entries(routines.launch).map(([application, launch]) => ({
    purpose: `launch ${application}`,
    ...launch,
  })),
  ...verifiers.flatMap((verifier) =>
    verifier.kind === 'command' ? [{ purpose: 'verify', command: verifier.argv }] : [],
  ),
];

/** What a plan shows for each parameter. `values` leave out the secrets. */
export const plannedValues = ({ parameters }: Pack, values: Values): Values => ({
  ...Object.fromEntries(Object.keys(parameters).map((name) => [name, '(secret)'])),
  ...values,
});

/** A name that only the run can fill stays as it is, and so does a wildcard. */
const filledIn = (text: string, values: Values): string =>
  partsOf(text)
    .map((part) =>
      'text' in part
        ? part.text
        : Object.hasOwn(values, part.name)
          ? values[part.name]
          : reference(part.name),
    )
    .join('');

function targetWith({ element, ...target }: Target, values: Values): Target {
  const filled = (text?: string) => text && filledIn(text, values);
  return {
    ...target,
    text: filled(target.text),
    element: element && {
      ...element,
      name: filled(element.name),
      label: filled(element.label),
      row: filled(element.row),
    },
  };
}

/** With the values in its target, and in the text that it types. */
export function withValues<Doing extends Pick<Step, 'action' | 'target'>>(
  doing: Doing,
  values: Values,
): Doing {
  const { action, target } = doing;
  return {
    ...doing,
    action: action.kind === 'type' ? { ...action, text: filledIn(action.text, values) } : action,
    target: target && targetWith(target, values),
  };
}
