import { UsageError } from '../../artifacts-schema/errors.ts';
import {
  areaOf,
  centreOf,
  contains,
  type Point,
  type Rect,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Picture, Target } from '../../artifacts-schema/target.ts';
import { parametersIn, reference } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { choosePicture } from '../../targets/perception/choose-picture.ts';
import { isBlank } from '../../targets/perception/field-box.ts';
import { findTextOn } from '../../targets/perception/find-text.ts';
import { pageOf } from '../../targets/perception/page.ts';
import { encodePng, type Pixels } from '../../targets/perception/pixels.ts';
import { textAt } from '../../targets/perception/read-text.ts';
import { sameFieldAs } from '../../targets/perception/same-field.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import { describeElement, isContainer } from './element-target.ts';
import { isMultiline } from './entries.ts';
import type { Spot } from './gestures.ts';
import type { Parameters } from './parameters.ts';
import { besideText, byItsRow, listAt } from './row-targets.ts';

/** Controls in which the place of a click matters. */
const isSurface = (element: Element) =>
  isMultiline(element) || /^(slider|scroll bar|spin button|calendar|terminal)$/.test(element.role);
const scrolls = ({ role }: Element) =>
  /^(scroll pane|table|tree table|list|list box|document.*|spin button|combo box|slider)$/.test(role);

/** Turns places in the demonstration into evidence by which a run finds them again. */
export class Targets {
  /** Where text is typed, by window. Those pixels differ from run to run. */
  private readonly volatile = new Map<string, { area: Rect; isIn?: (frame: Pixels) => boolean }[]>();
  private readonly demonstration: Demonstration;
  private readonly parameters: Parameters;

  constructor(demonstration: Demonstration, parameters: Parameters) {
    [this.demonstration, this.parameters] = [demonstration, parameters];
  }

  /** `filled` shows a field in that area. Another page of the window may have its own controls there. */
  addVolatile({ id }: WindowInfo, area: Rect, filled?: Pixels): void {
    this.volatile.set(id, [
      ...(this.volatile.get(id) ?? []),
      { area, isIn: filled && sameFieldAs(filled, area) },
    ]);
  }

  private volatileIn({ window }: View, frame: Pixels): Rect[] {
    return (this.volatile.get(window.id) ?? [])
      .filter(({ isIn }) => isIn?.(frame) ?? true)
      .map(({ area }) => area);
  }

  async ofPointer(spot: Spot, view: View, scrolling = false): Promise<Target> {
    const tree = await this.demonstration.elements(view);
    const panes = scrolling ? tree.filter((other) => scrolls(other) && contains(other.bounds, spot.at)) : [];
    const element = panes.toSorted((a, b) => areaOf(a.bounds) - areaOf(b.bounds))[0] ?? spot.element;
    const described = element && describeElement(element, tree, this.parameters);
    const point = relativeTo(spot.at, spot.window.bounds);
    const byElement = element &&
      described && {
        element: described.evidence,
        ...((isSurface(element) || isContainer(element)) && {
          offset: relativeTo(spot.at, element.bounds),
          size: { width: element.bounds.width, height: element.bounds.height },
        }),
      };
    if (byElement && parametersUsedBy(byElement).length > 0) return byElement;
    if (byElement && described.unique && (scrolling || isSurface(element)))
      return scrolling ? { element: byElement.element } : byElement;
    if (byElement && described.unique && !isContainer(element))
      return { ...byElement, picture: await this.picture(view, point) };

    const frame = await this.demonstration.frame(view);
    const onNothing = !frame || isBlank(frame, { x: point.x - 16, y: point.y - 8, width: 32, height: 16 });
    if (byElement && described.unique && onNothing) return byElement;
    const byText = frame && !scrolling ? await this.byValueOnScreen(frame, point, view) : undefined;
    const picture = byText ? undefined : await this.picture(view, point);
    if (byText) return byText;
    if (frame && picture) return { picture, ...(!scrolling && (await byItsRow(frame, point))) };
    const cause = frame
      ? 'nothing tells it from the controls around it'
      : 'the trace has no picture of its window';
    throw new UsageError(
      `The control at trace event ${spot.event}, in "${spot.window.title}", could not be found again: ${cause}. Record again, and reach it with the keyboard.`,
    );
  }

  /** The control that keys went to. A picture is added only where words cannot tell it from its neighbours. */
  async ofFocus(element: Element, view: View): Promise<Target> {
    // Which row or cell has the focus is for the steps before to decide.
    if (element.role === 'table') return { element: { role: 'table cell' } };
    if (/^(table cell|list item|tree item|paragraph)$/.test(element.role))
      return { element: { role: element.role } };
    const { evidence, unique } = describeElement(
      element,
      await this.demonstration.elements(view),
      this.parameters,
    );
    return {
      element: evidence,
      picture: unique
        ? undefined
        : await this.picture(view, relativeTo(centreOf(element.bounds), view.window.bounds)),
    };
  }

  /** `alone` takes the control just as that view shows it, with no allowance for how it looked earlier. */
  async picture(view: View, point: Point, alone?: 'alone'): Promise<Picture | undefined> {
    const { demonstration } = this;
    const at = await demonstration.frame(view);
    const views = demonstration.scenes
      .flatMap((scene) => viewOf(scene, view.window) ?? [])
      .filter(({ appearedAfter }) => appearedAfter === view.appearedAfter);
    const before = alone ? [] : views.slice(0, Math.max(0, views.indexOf(view)));
    const frames = await Promise.all(
      [...new Set([before[0], before.at(-1)])].map((other) => demonstration.frame(other)),
    );
    const earlier = frames
      .filter((frame) => frame !== undefined)
      .filter(({ width, height }) => width === at?.width && height === at.height);
    const chosen = at && choosePicture({ at, earlier }, point, this.volatileIn(view, at));
    return (
      chosen && { image: await demonstration.store.put(await encodePng(chosen.pixels)), point: chosen.point }
    );
  }

  /** A picture of the demonstrated value would send every run to the demonstrated row. */
  private async byValueOnScreen(frame: Pixels, point: Point, view: View): Promise<Target | undefined> {
    const { parameters } = this;
    const typedAreas = this.volatileIn(view, frame);
    if (Object.keys(parameters.declared).length === 0 || typedAreas.some((area) => contains(area, point)))
      return undefined;
    const page = pageOf(frame);
    for (const [name, value] of Object.entries(parameters.declared)) {
      const { matches, unsure } = await findTextOn(page, value);
      const onTheLine = (area: Rect) =>
        Math.abs(centreOf(area).y - point.y) <= area.height &&
        !typedAreas.some((typed) => contains(typed, centreOf(area)));
      const area = [...matches, ...unsure].find(onTheLine);
      if (!area) continue;
      const isOnIt = point.x >= area.x - area.height && point.x <= area.x + area.width + area.height;
      // A line of a menu is one entry from end to end.
      if (isOnIt || view.window.kind === 'popup')
        return {
          text: parameters.bind(value, 'on the text that was clicked'),
          list: listAt(frame, centreOf(area)),
        };
      const meant = parameters.ask(
        { text: value, value, parameters: [name] },
        'on the line that was clicked',
      );
      if (meant)
        return {
          text: reference(name),
          list: listAt(frame, centreOf(area)),
          ...(await besideText(frame, page, area, point)),
        };
    }
    const text = parameters.picked((await textAt(frame, point))?.text ?? '', 'on the text that was clicked');
    return parametersIn(text).length > 0 ? { text, list: listAt(frame, point) } : undefined;
  }
}
