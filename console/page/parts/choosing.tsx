import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t, term } from '../language.ts';
import { locale } from '../preferences.ts';
import { toneOf } from './states.tsx';

const moves: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  Home: -Infinity,
  End: Infinity,
};

/** For a list of which one is chosen: the arrows, Home and End choose another. */
export function onArrows(event: KeyboardEvent): void {
  const move = moves[event.key];
  if (!move || event.altKey) return;
  event.preventDefault();
  const options = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('[aria-selected]')];
  const index = options.findIndex((option) => option.ariaSelected === 'true') + move;
  const next = options[Math.max(0, Math.min(options.length - 1, index))];
  next?.focus();
  next?.click();
}

/** Only the chosen one is a tab stop, so that Tab passes a long list in one press. */
export const choosable = (chosen: boolean, choose: () => void, role: 'option' | 'tab' = 'option') => ({
  role,
  type: 'button' as const,
  'aria-selected': chosen,
  tabIndex: chosen ? 0 : -1,
  onClick: choose,
});

/** Gives the `ref` for a list that scrolls. */
export function useChosenInView(id?: string, inline: ScrollLogicalPosition = 'nearest') {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest', inline });
  }, [id]);
  return list;
}

type TabsProps<Id> = {
  tabs: ([Id, string] | false | undefined)[];
  chosen: Id;
  onChoose: (id: Id) => void;
  children?: ComponentChildren;
};

export const Tabs = <Id extends string>({ tabs, chosen, onChoose, children }: TabsProps<Id>) => (
  <div class="tabs">
    <div role="tablist" onKeyDown={onArrows}>
      {tabs.map(
        (tab) =>
          tab && <button {...choosable(tab[0] === chosen, () => onChoose(tab[0]), 'tab')}>{tab[1]}</button>,
      )}
    </div>
    <div class="row end">{children}</div>
  </div>
);

type CountsProps<Word extends string> = {
  counts: Partial<Record<Word, number>>;
  chosen?: Word;
  onChoose: (word?: Word) => void;
};

/** How many there are of each outcome, as a filter. */
export function Counts<Word extends string>({ counts, chosen, onChoose }: CountsProps<Word>) {
  const present = (Object.entries(counts) as [Word, number][]).filter(
    ([word, count]) => count > 0 || word === chosen,
  );
  const total = present.reduce((sum, [, count]) => sum + count, 0);
  return (
    <div class="row">
      {[[undefined, total] as const, ...present].map(([word, count]) => (
        <button class="chip" aria-pressed={word === chosen} onClick={() => onChoose(word)}>
          {word && <i class={`dot ${toneOf(word)}`} />}
          {word ? term(word) : t('All')} <b>{count.toLocaleString(locale())}</b>
        </button>
      ))}
    </div>
  );
}
