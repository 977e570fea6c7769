import type { Action, Effect, Step } from '../../../artifacts-schema/step.ts';
import { partsOf } from '../../../artifacts-schema/template.ts';

import { t, term } from '../language.ts';
import type { Fact } from './layout.tsx';
import { wordEffect, wordTarget } from './step-words.ts';

export const TemplateText = ({ text }: { text: string }) => (
  <bdi>{partsOf(text).map((part) => ('text' in part ? part.text : <var>{part.name}</var>))}</bdi>
);

function verbOf(action: Action): string {
  if (action.kind !== 'click') return action.kind === 'key' ? t('press') : term(action.kind);
  if (action.button === 'right') return t('right-click');
  return action.count === 1 ? t('click') : action.count === 2 ? t('double-click') : t('triple-click');
}

function Operand({ action }: { action: Action }) {
  if (action.kind === 'type') return <TemplateText text={action.text} />;
  if (action.kind === 'tick') return <TemplateText text={action.on} />;
  if (action.kind === 'read') return <var>{action.into}</var>;
  if (action.kind !== 'key') return null;
  return (
    <kbd>
      {[...(action.modifiers ?? []), action.key].join('+')}
      {action.times && ` ×${action.times}`}
    </kbd>
  );
}

/** Made from the action and not from the summary, which an imported pack could word as it likes. */
export function StepTitle({ action, target }: Pick<Step, 'action' | 'target'>) {
  const { name, label, row, role } = target?.element ?? {};
  const place = name ?? label ?? row ?? target?.text ?? role ?? (target?.picture && t('a picture'));
  return (
    <span class="step-title">
      <b>{verbOf(action)}</b> <Operand action={action} />{' '}
      {place && ['type', 'key', 'read', 'tick'].includes(action.kind) && (
        <span class="muted">{t('in')} </span>
      )}
      {place && (
        <span class="place">
          <TemplateText text={place} />
        </span>
      )}
    </span>
  );
}

export const lines = (texts: string[]) =>
  texts.length > 0 &&
  texts.map((text) => (
    <div>
      <TemplateText text={text} />
    </div>
  ));

/** What a step checks, as it was taught. */
export function guardFacts({ target, window, needs = [], effects }: Step): Fact[] {
  const described = (all: Effect[]) => lines(all.map((effect) => wordEffect(effect, window)));
  return [
    [t('Target'), target && lines([wordTarget(target)])],
    [t('Needs'), described(needs)],
    [t('Expects'), described(effects)],
  ];
}
