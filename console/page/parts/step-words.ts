import type { Effect, Sign } from '../../../artifacts-schema/step.ts';
import type { ElementEvidence, Target } from '../../../artifacts-schema/target.ts';
import { quote } from '../../../artifacts-schema/verifier-description.ts';
import { t, term } from '../language.ts';

// These give templates, in which `TemplateText` marks the parameters.

const quoted = (text: string) => ({ text: quote(text) });
const joined = (words: (string | undefined)[]) => words.filter(Boolean).join(' ');

const wordElement = ({ role, name, label, row, within }: ElementEvidence) =>
  joined([
    role,
    name && quote(name),
    label && t('labelled {text}', quoted(label)),
    row && t('in the row of {text}', quoted(row)),
    within && t('within {text}', quoted(within)),
  ]);

export const wordTarget = ({ element, text }: Target): string =>
  element ? wordElement(element) : text === undefined ? t('a picture') : quote(text);

const wordValue = (value: string) => (value === '' ? t('is empty') : t('holds {text}', quoted(value)));

function wordControl({ element, value, states = {} }: Extract<Effect, { kind: 'element' }>): string {
  const claims = [
    ...(value === undefined ? [] : [wordValue(value)]),
    ...Object.entries(states).map(([state, on]) =>
      t(on ? 'is {state}' : 'is not {state}', { state: term(state) }),
    ),
  ];
  return `${wordElement(element)} ${claims.join(', ') || t('shows')}`;
}

/** A window other than `own`, the step's, is named. */
export function wordEffect(effect: Effect, own: string): string {
  const { window } = effect;
  const placed = (words: string) => (window === own ? words : `${t('In {window}', { window })}: ${words}`);
  switch (effect.kind) {
    case 'element':
      return placed(wordControl(effect));
    case 'holds':
      return placed(`${t('The field')} ${wordValue(effect.text)}`);
    case 'chosen':
      return placed(t('{text} is highlighted', quoted(effect.text)));
    case 'opened':
      return t('{window} opens', { window });
    case 'closed':
      return t('{window} closes', { window });
    case 'title':
      return t('{window} is titled {text}', { window, ...quoted(effect.title) });
    case 'words':
      return t('{window} says {text}', { window, ...quoted(effect.words) });
    case 'picture':
      return t('{window} shows the picture that was taught', { window });
    case 'redrawn':
      return t('{window} draws something new', { window });
  }
}

export const wordSign = ({ window, shows }: Sign): string =>
  shows.map((effect) => wordEffect(effect, '')).join('; ') || t('{window} opens', { window });
