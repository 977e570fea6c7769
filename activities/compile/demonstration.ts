import { LRUCache } from 'lru-cache';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { ElementList, type Trace, type TraceEvent, type View } from '../../artifacts-schema/trace.ts';
import { decodePng, type Pixels } from '../../targets/perception/pixels.ts';
import { getArtifact, type Store } from '../store/store.ts';

export type Scene = Extract<TraceEvent, { kind: 'scene' }>;
export type Focus = Extract<TraceEvent, { kind: 'focus' }>;

export const viewOf = (scene: Scene | undefined, { id, pid }: WindowInfo): View | undefined =>
  scene?.views.find(({ window }) => window.id === id && window.pid === pid);

/** A trace, with ways to ask what the screen showed around an event. */
export class Demonstration {
  readonly trace: Trace;
  readonly scenes: Scene[];
  readonly focuses: Focus[];
  readonly store: Store;
  private readonly frames = new LRUCache<Hash, Promise<Pixels>>({ max: 12 });
  private readonly trees = new LRUCache<Hash, Promise<Element[]>>({ max: 32 });

  constructor(store: Store, trace: Trace) {
    [this.store, this.trace] = [store, trace];
    this.scenes = trace.events.filter((event) => event.kind === 'scene');
    this.focuses = trace.events.filter((event) => event.kind === 'focus');
  }

  sceneBefore(event: number): Scene | undefined {
    return this.scenes.findLast(({ id }) => id < event);
  }

  sceneAfter(event: number): Scene | undefined {
    return this.scenes.find(({ id }) => id > event);
  }

  async frame(view: View | undefined): Promise<Pixels | undefined> {
    const hash = view?.frame;
    if (hash === undefined) return undefined;
    if (!this.frames.has(hash)) this.frames.set(hash, this.store.get(hash).then(decodePng));
    return this.frames.get(hash);
  }

  async elements(view: View | undefined): Promise<Element[]> {
    const hash = view?.elements;
    if (hash === undefined) return [];
    if (!this.trees.has(hash))
      this.trees.set(
        hash,
        getArtifact(this.store, ElementList, hash).then(({ elements }) => elements),
      );
    return (await this.trees.get(hash)) ?? [];
  }

  /** The control that had the focus just before an event, if it was read after the input before that. */
  async focusBefore(event: number, window: WindowInfo): Promise<Element | undefined> {
    const previous = this.trace.events.findLast(
      (other) => other.id < event && (other.kind === 'secret' || (other.kind === 'input' && other.window)),
    );
    const sample = this.focuses.findLast(({ id }) => id < event);
    const tree = await this.elements(viewOf(this.sceneBefore(event), window));
    if (!previous) return tree.findLast(({ states }) => states.includes('focused'));
    const sameWindow = 'window' in previous && previous.window?.id === window.id;
    const clicked =
      previous.kind === 'input' && previous.element?.states.includes('editable')
        ? previous.element
        : undefined;
    if (sameWindow) return sample && sample.after >= previous.id ? sample.element : clicked;
    return tree.findLast(({ states }) => states.includes('focused'));
  }

  /** Whether a key put its character into a control that holds several lines. */
  staysInText(event: number, character: string, typed: string): boolean {
    // The focus may have been read only once the task had moved on, so the text itself is the first witness.
    const wanted = typed.slice(-12) + character;
    const seen = this.focuses
      .filter(({ id }) => id > event)
      .flatMap(({ element, left, fields = [] }) => [element, left, ...fields]);
    if (
      typed !== '' &&
      seen.some(
        (field) =>
          field?.states.includes('multiline') &&
          field.states.includes('editable') &&
          field.value?.includes(wanted),
      )
    )
      return true;

    const count = (element: Element | undefined) => (element?.value ?? '').split(character).length - 1;
    const before = this.focuses.findLast(({ id }) => id < event)?.element;
    const later = this.focuses.find(({ id, after }) => id > event && after >= event);
    const field = before ?? later?.element;
    const sighting = [later?.element, later?.left].find((element) => element?.handle === field?.handle);
    return (
      Boolean(field?.states.includes('multiline') && field.states.includes('editable')) &&
      count(sighting) > count(before)
    );
  }
}
