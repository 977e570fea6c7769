import { centreOf, contains, grow, offsetBy, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { findText } from '../../targets/perception/find-text.ts';
import type { Demonstration } from './demonstration.ts';
import { clickInPlaceOf, isOption } from './drop-downs.ts';
import type { Act, Entry } from './entries.ts';
import { firstEventOf } from './gestures.ts';

const isArrow = (act: Act) => act.kind === 'key' && /^Arrow(Down|Up)$/.test(act.key);

async function offerOf(
  demonstration: Demonstration,
  list: View,
  value: string,
): Promise<{ area: Rect; element?: Element } | undefined> {
  const options = (await demonstration.elements(list)).filter(isOption);
  const element = options.find(({ name }) => name === value);
  if (element) return { area: element.bounds, element };
  const frame = await demonstration.frame(list);
  const found = frame && (await findText(frame, value));
  const area = found && (found.matches[0] ?? found.unsure[0]);
  return area && { area: offsetBy(area, list.window.bounds) };
}

/** `pick` as a click on the suggestion of `value`, if that is what it took. */
async function asPickOf(demonstration: Demonstration, value: string, moves: Act[], pick: Act) {
  const event = firstEventOf(pick);
  const list = demonstration.sceneBefore(event)?.views.find(({ window }) => window.kind === 'popup');
  const offer = list && (await offerOf(demonstration, list, value));
  if (!list || !offer) return undefined;
  const [{ window }, { area, element }] = [list, offer];
  const line = grow({ ...window.bounds, y: area.y, height: area.height }, 4);
  if (pick.kind === 'click') return contains(line, pick.spot.at) ? pick : undefined;
  if (pick.kind !== 'key' || pick.key !== 'Enter' || moves.length === 0) return undefined;
  const events = [pick, ...moves].flatMap((act) => act.events);
  return clickInPlaceOf(events, { event, window, at: centreOf(area), element });
}

async function byName(demonstration: Demonstration, entry: Entry, moves: Act[], act: Act) {
  const values = Object.values(demonstration.trace.parameters);
  const begun = values.filter((value) => value.toLowerCase().startsWith(entry.text.toLowerCase()));
  for (const value of begun.toSorted((a, b) => b.length - a.length)) {
    const pick = await asPickOf(demonstration, value, moves, act);
    if (pick) return [values.includes(entry.text) ? entry : { ...entry, text: value }, pick];
  }
  return undefined;
}

/**
 * Another value has other first letters, and another place among its suggestions.
 * So a declared value that was begun and then picked is typed whole, and picked by name.
 */
export async function withSuggestionsByName(demonstration: Demonstration, acts: Act[]): Promise<Act[]> {
  const kept: Act[] = [];
  for (const act of acts) {
    const typed = kept.findLastIndex((earlier) => !isArrow(earlier));
    const entry = kept[typed];
    const named =
      entry?.kind === 'type' &&
      !isArrow(act) &&
      (await byName(demonstration, entry, kept.slice(typed + 1), act));
    if (named) kept.splice(typed, Infinity, ...named);
    else kept.push(act);
  }
  return kept;
}
