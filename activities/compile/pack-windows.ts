import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { anyText, literal } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { chordOf } from '../../targets/perception/typed-text.ts';
import { bindValues } from './binding.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import { freeName } from './names.ts';
import { echoPattern, withCountersFree, withNumbersFree } from './patterns.ts';

/** A window from its opening to its closing. Toolkits give the same id to a menu each time that it opens. */
const lifeOf = ({ window, appearedAfter }: View) => `${window.id} ${window.pid} ${appearedAfter}`;

/** The windows that a pack names, and which act opens each. */
export class PackWindows {
  readonly evidence: Record<string, WindowEvidence> = {};
  private readonly names = new Map<string, string>();
  private readonly demonstration: Demonstration;
  private readonly acts: Act[];
  readonly typed: string[];

  constructor(demonstration: Demonstration, acts: Act[], declared: string[]) {
    [this.demonstration, this.acts] = [demonstration, acts];
    this.typed = [...declared, ...acts.flatMap((act) => (act.kind === 'type' ? act.text : []))];
  }

  /** The window as it was just before an event. */
  viewAt(event: number, window: WindowInfo): View {
    const { demonstration } = this;
    // A quick typist is into a dialog before any scene shows it, and the next says when it opened.
    const unseen = () => ({
      window,
      appearedAfter: viewOf(demonstration.sceneAfter(event), window)?.appearedAfter,
    });
    return viewOf(demonstration.sceneBefore(event), window) ?? unseen();
  }

  nameOf(view: View): string {
    const known = this.names.get(lifeOf(view));
    if (known !== undefined) return known;
    const { application, kind, title } = view.window;
    const words = { dialog: echoPattern(title, this.typed), popup: 'menu' }[kind as string] ?? application;
    const name = freeName(words, kind, '-', this.evidence);
    const origin = this.openerOf(view) ? 'step' : 'start';
    const titles =
      kind === 'popup' ? [anyText] : origin === 'step' ? this.openingTitles(view) : this.startingTitles(view);
    this.evidence[name] = { application, kind, titles, origin: kind === 'popup' ? 'step' : origin };
    this.names.set(lifeOf(view), name);
    return name;
  }

  /** Each sight of a window that has been named, in order. */
  viewsOf(name: string): View[] {
    return this.demonstration.scenes.flatMap(({ views }) =>
      views.filter((view) => this.names.get(lifeOf(view)) === name),
    );
  }

  openerOf({ window, appearedAfter }: View): Act | undefined {
    const act =
      appearedAfter === undefined
        ? undefined
        : this.acts.findLast((earlier) => firstEventOf(earlier) <= appearedAfter);
    return act?.kind === 'type' && act.window.application !== window.application ? undefined : act;
  }

  actsIn(view: View): Act[] {
    return this.acts.filter(
      (act) =>
        act.window.id === view.window.id &&
        lifeOf(this.viewAt(firstEventOf(act), act.window)) === lifeOf(view),
    );
  }

  /** Names the dialogs that stood beside the task or came and went by themselves, so that a run does not halt at them. */
  addAmbient(): void {
    const used = new Set(this.acts.map(({ window }) => window.id));
    for (const view of this.demonstration.scenes.flatMap(({ views }) => views)) {
      const { owner, kind, application, title } = view.window;
      if (
        this.names.has(lifeOf(view)) ||
        used.has(view.window.id) ||
        kind === 'popup' ||
        owner === undefined ||
        !used.has(owner)
      )
        continue;
      const name = freeName('', 'ambient', '-', this.evidence);
      this.evidence[name] = {
        application,
        kind,
        titles: [echoPattern(title, this.typed)],
        origin: 'ambient',
      };
      this.names.set(lifeOf(view), name);
    }
  }

  private declaredIn(title: string): string {
    return bindValues(title, this.demonstration.trace.parameters, () => undefined);
  }

  /** Our own step opened it, so its numbers need not tell it from another. A declared value in it still must match. */
  private openingTitles({ window: { title } }: View): string[] {
    const bound = this.declaredIn(title);
    const exact = bound !== literal(title) && !/[/\\]/.test(title);
    return [exact ? withNumbersFree(bound) : echoPattern(title, this.typed)];
  }

  private startingTitles(view: View): string[] {
    const acts = this.actsIn(view);
    if (this.beginsWithNew(acts[0])) return [anyText];
    const titles = [withCountersFree(this.declaredIn(view.window.title))];
    // A form may report in its title. With a dialog in the task, the title may instead name a document that it saved.
    const last = viewOf(this.demonstration.scenes.at(-1), view.window)?.window.title;
    const alone = this.acts.every(({ window }) => window.id === view.window.id || window.kind === 'popup');
    const ending =
      last !== undefined && last !== view.window.title && alone ? echoPattern(last, this.typed) : '';
    return /\p{L}/u.test(ending) && !ending.startsWith('*') ? [...titles, ending] : titles;
  }

  /** Asking for a new document does the same whichever one is showing. */
  private beginsWithNew(first: Act | undefined): boolean {
    if (first?.kind === 'key') return /^(Control|Meta)\+(Shift\+)?[nt]$/.test(chordOf(first));
    const opensMenu = first?.kind === 'click' && first.spot.element?.role === 'menu';
    const choice = opensMenu ? this.acts[this.acts.indexOf(first) + 1] : first;
    return (
      choice?.kind === 'click' &&
      /^new( (window|tab|document|file))?\W*$/i.test(choice.spot.element?.name.trim() ?? '')
    );
  }
}
