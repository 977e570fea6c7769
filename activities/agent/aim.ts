import { areaOf, contains, offsetBy, type Point, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Scene, SceneWindow } from '../../artifacts-schema/operations/scene.ts';
import { type Element, isWholeScreen } from '../../artifacts-schema/screen.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { choosePicture } from '../../targets/perception/choose-picture.ts';
import { crop, decodePng, encodePng, type Pixels } from '../../targets/perception/pixels.ts';
import { describeElement, isContainer } from '../compile/element-target.ts';
import { isMultiline } from '../compile/entries.ts';
import { Parameters } from '../compile/parameters.ts';
import { Questions } from '../compile/questions.ts';
import type { View } from '../models/computer/view.ts';
import type { Store } from '../store/store.ts';

/** Why a plan cannot be used, in words for the model. */
export class Unusable extends Error {}

/** `point` is from the window's corner, and is given where only a picture tells the control. */
export type Aim = { place: SceneWindow; element?: Element; target?: Target; point?: Point };

const spelled = ({ x, y }: Point) => `(${x}, ${y})`;

const isCaptionOf = (inner: Element, outer: Element) =>
  /^(label|static|icon|image)$/.test(inner.role) &&
  /button|item|tab|link/.test(outer.role) &&
  !isContainer(outer);

function elementAt({ elements }: SceneWindow, point: Point): Element | undefined {
  const under = elements.filter(({ bounds }) => contains(bounds, point)).toReversed();
  const [inner, ...outer] = under.toSorted((a, b) => areaOf(a.bounds) - areaOf(b.bounds));
  return inner && (outer.find((other) => isCaptionOf(inner, other)) ?? inner);
}

/** While no window has the focus, the shell may have drawn a menu over any of them but a menu or a panel. */
function placeAt({ windows, area }: Scene, point: Point): SceneWindow | undefined {
  const screen = windows.find(({ window }) => isWholeScreen(window));
  const top = windows.find(({ window }) => contains(window.frame, point));
  const isPanel = top?.window.kind === 'shell' && areaOf(top.window.frame) < areaOf(area) / 2;
  const isPlain = !screen?.window.focused || top?.window.kind === 'popup' || isPanel;
  return [...(top && isPlain ? [top] : []), ...(screen ? [screen] : [])].find(({ window }) =>
    contains(window.bounds, point),
  );
}

/** Turns points of the picture that a model saw into evidence, as the compiler does for a demonstration. */
export class Aims {
  readonly scene: Scene;
  readonly #view: Pick<View, 'locate'>;
  readonly #parameters = new Parameters({ parameters: {}, optional: [], secrets: [] }, new Questions({}));
  readonly #pixels: Pixels;
  readonly #pictures = new Map<Target, { pixels: Pixels; point: Point }>();

  private constructor(scene: Scene, view: Pick<View, 'locate'>, values: Values, pixels: Pixels) {
    [this.scene, this.#view, this.#pixels] = [scene, view, pixels];
    Object.assign(this.#parameters.declared, values);
  }

  static async of(scene: Scene, view: Pick<View, 'locate'>, values: Values): Promise<Aims> {
    return new Aims(scene, view, values, await decodePng(scene.png));
  }

  /** Text with the run's values as their parameters. */
  template(text: string): string {
    return this.#parameters.bind(text, 'in a plan');
  }

  frameOf({ window }: SceneWindow): Pixels {
    return crop(this.#pixels, relativeTo(window.bounds, this.scene.area));
  }

  #onScreen(written: Point): { point: Point; place: SceneWindow } {
    const inPicture = this.#view.locate(written);
    const point = inPicture && offsetBy(inPicture, this.scene.area);
    const place = point && placeAt(this.scene, point);
    if (!point || !place) throw new Unusable(`${spelled(written)} is in none of the task's windows.`);
    return { point, place };
  }

  /** The points of a drag, from its press. */
  pathIn(place: SceneWindow, from: Point, through: Point[]): Point[] {
    const points = through.map((written) => this.#onScreen(written));
    if (points.some((other) => other.place !== place) && !isWholeScreen(place.window))
      throw new Unusable('A drag must stay in one window.');
    return points.map(({ point }) => relativeTo(point, this.#onScreen(from).point));
  }

  at(written: Point, gesture?: Action['kind']): Aim {
    const { point, place } = this.#onScreen(written);
    const scrolling = gesture === 'scroll';
    const panes = place.elements.filter(({ role }) =>
      /^(scroll pane|table|tree table|list.*|document.*)$/.test(role),
    );
    const element =
      (scrolling ? elementAt({ ...place, elements: panes }, point) : undefined) ?? elementAt(place, point);
    const described = element && describeElement(element, place.elements, this.#parameters);
    const isCanvas = element !== undefined && /^(drawing area|canvas)$/.test(element.role);
    if (element && described?.unique && (scrolling || isCanvas || !isContainer(element))) {
      const offset =
        isCanvas || gesture === 'drag' || isMultiline(element)
          ? relativeTo(point, element.bounds)
          : undefined;
      return { place, element, target: { element: described.evidence, offset } };
    }
    const picture = choosePicture(
      { at: this.frameOf(place), earlier: [] },
      relativeTo(point, place.window.bounds),
      [],
    );
    if (!picture)
      throw new Unusable(`Nothing tells what is at ${spelled(written)} from the controls around it.`);
    const target = {};
    this.#pictures.set(target, picture);
    return {
      place,
      element: element && !isContainer(element) ? element : undefined,
      target,
      point: relativeTo(point, place.window.bounds),
    };
  }

  /** Where keys go. */
  keyboard(place: SceneWindow, element: Element | undefined): Aim {
    const evidence = element && describeElement(element, place.elements, this.#parameters).evidence;
    return { place, element, target: evidence && { element: evidence } };
  }

  /** The target, with its picture in the store. */
  async kept(store: Store, target: Target | undefined): Promise<Target | undefined> {
    const picture = target && this.#pictures.get(target);
    return picture
      ? { picture: { image: await store.put(await encodePng(picture.pixels)), point: picture.point } }
      : target;
  }
}
