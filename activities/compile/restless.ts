import { grow, intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { countingText, withoutDigits } from '../../targets/perception/restless.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import type { Entry } from './entries.ts';
import { firstEventOf, lastEventOf } from './gestures.ts';

const mostChangesRead = 8;

/** Clocks and counters: text whose numbers changed while the person was only typing somewhere else. */
export class Restless {
  private readonly areas = new Map<string, Rect[]>();
  private readonly wordings = new Set<string>();

  areasIn({ id }: WindowInfo): Rect[] {
    return this.areas.get(id) ?? [];
  }

  includes({ name }: Element): boolean {
    return this.wordings.has(withoutDigits(name));
  }

  /** `field` is where the typing went, from the window's corner. */
  async watch(demonstration: Demonstration, entry: Entry, field: Rect): Promise<void> {
    const { window } = entry;
    const views = [
      demonstration.sceneBefore(firstEventOf(entry)),
      demonstration.sceneAfter(lastEventOf(entry)),
    ].map((scene) => viewOf(scene, window));
    const [was = [], now = []] = await Promise.all(views.map((view) => demonstration.elements(view)));
    for (const { handle, name } of now) {
      const earlier = was.find((element) => element.handle === handle)?.name ?? name;
      if (earlier !== name && withoutDigits(earlier) === withoutDigits(name))
        this.wordings.add(withoutDigits(name));
    }
    const [before, after] = await Promise.all(views.map((view) => demonstration.frame(view)));
    if (!before || !after) return;
    for (const change of changedAreas(before, after, [grow(field, 4)]).slice(0, mostChangesRead)) {
      if (this.areasIn(window).some((known) => intersection(known, change))) continue;
      const counting = await countingText(before, after, change);
      if (counting) this.areas.set(window.id, [...this.areasIn(window), grow(counting.area, 4)]);
    }
  }
}
