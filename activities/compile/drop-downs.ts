import { centreOf, contains } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { Effect } from '../../artifacts-schema/step.ts';
import { type Demonstration, type Scene, viewOf } from './demonstration.ts';
import type { Moment } from './effects.ts';
import { describeElement } from './element-target.ts';
import type { Act } from './entries.ts';
import { firstEventOf, type Spot } from './gestures.ts';
import type { Workbench } from './workbench.ts';

export const opensDropDown = (act: Act | undefined): boolean => {
  const element = act && 'spot' in act ? act.spot.element : undefined;
  return [element, ...(element?.ancestry ?? [])].some((control) => control?.role === 'combo box');
};

export const isOption = ({ role, name }: Element): boolean =>
  /^(menu item|list item|table cell)$/.test(role) && name !== '';

/** The option that Enter took from an open list, if anything shows it. Any one tree may be out of date. */
async function chosenBy(
  demonstration: Demonstration,
  enter: Act,
  options: Element[],
  hasMoved: boolean,
): Promise<Element | undefined> {
  const event = firstEventOf(enter);
  const shownBy = (controls: Pick<Element, 'role' | 'name' | 'value'>[]) =>
    options.find(({ name }) =>
      controls.some((box) => box.role === 'combo box' && (box.name === name || box.value === name)),
    );
  const shownIn = async (scene: Scene | undefined) =>
    shownBy(await demonstration.elements(viewOf(scene, enter.window)));
  const was = await shownIn(demonstration.sceneBefore(event));
  if (!hasMoved) return was ?? options.find(({ states }) => states.includes('selected'));
  const focused = demonstration.focuses.find(({ after }) => after === event)?.element;
  const later = await Promise.all(
    demonstration.scenes
      .filter(({ id }) => id > event)
      .slice(0, 3)
      .map(shownIn),
  );
  return [focused && shownBy([focused, ...focused.ancestry]), ...later].find(
    (option) => option && option !== was,
  );
}

export const clickInPlaceOf = (events: number[], spot: Spot): Act => ({
  kind: 'click',
  events,
  window: spot.window,
  spot,
  button: 'left',
  modifiers: [],
  count: 1,
  timeMs: 0,
});

/** The click that would have done what Enter did in an open list. */
async function asClick(
  demonstration: Demonstration,
  enter: Act,
  hasMoved: boolean,
): Promise<Act | undefined> {
  const event = firstEventOf(enter);
  const view = demonstration.sceneBefore(event)?.views.find(({ window }) => window.kind === 'popup');
  const options = (await demonstration.elements(view)).filter(isOption);
  const element = await chosenBy(demonstration, enter, options, hasMoved);
  if (!view || !element) return undefined;
  return clickInPlaceOf(enter.events, { event, window: view.window, at: centreOf(element.bounds), element });
}

/**
 * Arrow keys count from whatever was chosen last, so a choice made with them becomes a click on the option. Where
 * nothing shows which that was, the keys stay.
 */
export async function withChoicesByName(demonstration: Demonstration, acts: Act[]): Promise<Act[]> {
  const kept: Act[] = [];
  for (const act of acts) {
    const opener = kept.findLastIndex(
      (earlier) => earlier.kind !== 'key' || !/^(Arrow|Page|Home|End|.$)/.test(earlier.key),
    );
    const click =
      act.kind === 'key' && /^(Enter|Space)$/.test(act.key) && opensDropDown(kept[opener])
        ? await asClick(demonstration, act, opener < kept.length - 1)
        : undefined;
    const moves = click ? kept.splice(opener + 1) : [];
    kept.push(
      click ? { ...click, events: [...click.events, ...moves.flatMap(({ events }) => events)] } : act,
    );
  }
  return kept;
}

/** After a click on an option, the box must show it. */
export async function choiceEffects(
  { demonstration, parameters, windows }: Workbench,
  { act, before, after, target }: Moment,
): Promise<Effect[]> {
  const [opener, name] = [windows.openerOf(before), target?.element?.name];
  if (act.kind !== 'click' || !opener || !opensDropDown(opener) || name === undefined) return [];
  parameters.offer(
    name,
    (await demonstration.elements(before)).filter(isOption).map((option) => option.name),
  );
  const view = viewOf(after, opener.window);
  const tree = await demonstration.elements(view);
  const box = tree.find(
    (control) =>
      control.role === 'combo box' &&
      control.name === act.spot.element?.name &&
      'spot' in opener &&
      contains(control.bounds, opener.spot.at),
  );
  return box && view
    ? [
        {
          kind: 'element',
          window: windows.nameOf(view),
          element: { ...describeElement(box, tree, parameters).evidence, name },
        },
      ]
    : [];
}
