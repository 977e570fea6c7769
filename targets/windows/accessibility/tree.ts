import { areaOf, intersection, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { Element, ElementState } from '../../../artifacts-schema/screen.ts';

export type Description = Omit<Element, 'ancestry'>;

/** A control, from whichever source describes it. Its children are read only when asked for. */
export type Control = { description: Description; children?: () => Control[] };

export const statesOf = (flags: Partial<Record<ElementState, unknown>>): ElementState[] =>
  (Object.keys(flags) as ElementState[]).filter((state) => flags[state]);

/** `&` marks the letter that Alt chooses, and a tab comes before a menu item's shortcut. */
export const captionOf = (text: string): string =>
  text
    .replace(/[\t\b].*/s, '')
    .replace(/&(.?)/gs, '$1')
    .trim();

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

export const itemRoles = ['list item', 'tree item', 'table row', 'table cell', 'table column header'];

export type Search = {
  /** Controls that lie wholly outside it are not looked into. */
  area: Rect;
  deadline: number;
  descends?: (description: Description) => boolean;
};

/** In tree order. It throws past the deadline, because part of a tree would hide a second match. */
export function flatten(controls: Control[], search: Search, ancestry: Element['ancestry'] = []): Element[] {
  return controls.flatMap(({ description, children }) => {
    if (Date.now() > search.deadline)
      throw new Error('The application took too long to describe its controls.');
    const { role, name, bounds } = description;
    const shows = intersection(bounds, search.area) !== undefined;
    // A container need not say where it is.
    const descends = (shows || areaOf(bounds) === 0) && (search.descends?.(description) ?? true);
    const inner = descends && children ? flatten(children(), search, [{ role, name }, ...ancestry]) : [];
    return shows ? [{ ...description, ancestry }, ...inner] : inner;
  });
}
