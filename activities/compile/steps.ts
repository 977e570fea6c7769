import { contains, distance, type Point, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Action, Effect, Step } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { literal } from '../../artifacts-schema/template.ts';
import { labelOf } from '../../targets/perception/element-evidence.ts';
import { chordOf } from '../../targets/perception/typed-text.ts';
import { commits, type Sequel } from './commits.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import { effectsOf, type Filled, type Moment, windowsOpenedBy } from './effects.ts';
import { isContainer } from './element-target.ts';
import { type Act, type Entry, isMultiline } from './entries.ts';
import { firstEventOf, lastEventOf } from './gestures.ts';
import { PackWindows } from './pack-windows.ts';
import type { Parameters } from './parameters.ts';
import { summarise } from './summary.ts';
import { Targets } from './targets.ts';
import { findTypedBox, type TypedBox } from './typed-box.ts';

export type LooseStep = Omit<Step, 'id' | 'from' | 'to' | 'source'> & {
  source: Omit<NonNullable<Step['source']>, 'trace'>;
};

type Doing = { action: Action; target?: Target; needs?: Effect[] };

const listed = <T>(items: T[]) => (items.length > 0 ? items : undefined);

/** Drops the points of a drag that lie within a few pixels of the last one kept. */
function thinned(path: Point[]): Point[] {
  let last = { x: 0, y: 0 };
  return path.filter(
    (point, index) => (index === path.length - 1 || distance(point, last) >= 6) && (last = point),
  );
}

/** Makes a guarded step of each act. */
export class StepWriter {
  readonly windows: PackWindows;
  readonly demonstration: Demonstration;
  private readonly parameters: Parameters;
  private readonly targets: Targets;
  private readonly acts: Act[];
  private readonly boxes = new Map<Act, TypedBox>();
  private filled: Filled[] = [];

  constructor(demonstration: Demonstration, parameters: Parameters, acts: Act[]) {
    [this.demonstration, this.parameters, this.acts] = [demonstration, parameters, acts];
    this.windows = new PackWindows(demonstration, acts);
    this.targets = new Targets(demonstration, parameters);
  }

  async write(): Promise<LooseStep[]> {
    for (const [index, act] of this.acts.entries())
      if (act.kind === 'type') await this.findWhereTyped(act, this.acts[index - 1]);
    const steps = [];
    for (const index of this.acts.keys()) steps.push(...(await this.stepsAt(index)));
    this.windows.addAmbient();
    return steps;
  }

  private momentAt(index: number): Moment {
    const [act, next] = this.acts.slice(index, index + 2) as [Act, Act?];
    const before = this.windows.viewAt(firstEventOf(act), act.window);
    const after = next
      ? this.demonstration.sceneBefore(firstEventOf(next))
      : this.demonstration.scenes.at(-1);
    return {
      act,
      before,
      after: after && after.id > firstEventOf(act) ? after : undefined,
      window: this.windows.nameOf(before),
    };
  }

  private async findWhereTyped(entry: Entry, previous: Act | undefined): Promise<void> {
    const { demonstration, targets } = this;
    const { window, field } = entry;
    const views = [
      demonstration.sceneBefore(firstEventOf(entry)),
      demonstration.sceneAfter(lastEventOf(entry)),
    ].map((scene) => viewOf(scene, window));
    const [before, after] = field ? [] : await Promise.all(views.map((view) => demonstration.frame(view)));
    const click =
      previous?.kind === 'click' && previous.window.id === window.id
        ? relativeTo(previous.spot.at, window.bounds)
        : undefined;
    const typedBox = before && after && findTypedBox(before, after, click);
    if (typedBox) this.boxes.set(entry, typedBox);
    const area = field ? relativeTo(field.bounds, window.bounds) : typedBox?.box;
    if (area) targets.volatile.set(window.id, [...(targets.volatile.get(window.id) ?? []), area]);
  }

  private async stepsAt(index: number): Promise<LooseStep[]> {
    const moment = this.momentAt(index);
    const { act, window, before, after } = moment;
    const doing = await this.doing(moment);
    const sequel = this.sequelOf(moment, index);
    const committing = commits(act, sequel);
    // Where the caret went is shown by reading back what is typed there.
    const effects =
      sequel.placesCaret && !('spot' in act && act.spot.element)
        ? []
        : await effectsOf(this, { ...moment, target: doing.target }, committing, this.filled);
    if (committing) this.filled = [];
    const source = { events: act.events, before: before.frame, after: viewOf(after, act.window)?.frame };
    const step: LooseStep = {
      kind: 'step',
      summary: summarise(doing.action, doing.target),
      window,
      ...doing,
      effects,
      commits: committing,
      source,
    };

    // The demonstration found the caret in place. A run, with no accessibility to ask, must put it there.
    const opening =
      this.boxes.has(act) &&
      doing.target &&
      this.windows.evidence[window]?.origin === 'start' &&
      this.windows.actsIn(before)[0] === act;
    const action = { kind: 'click', button: 'left', count: 1 } as const;
    return opening ? [{ ...step, summary: 'Click in the field', action, effects: [] }, step] : [step];
  }

  private sequelOf(moment: Moment, index: number): Sequel {
    const { act, before } = moment;
    const opened = windowsOpenedBy(this, moment);
    const next = this.acts
      .slice(index + 1)
      .find(
        (later) =>
          later.kind !== 'key' ||
          !/^(Control\+[a/]|(Shift\+)?(Home|End|Backspace|Delete))$/.test(chordOf(later)),
      );
    const typedHere = next?.kind === 'type' && next.window.id === act.window.id;
    const box = next && this.boxes.get(next)?.box;
    const opener = before.window.kind === 'popup' ? this.windows.openerOf(before) : undefined;
    const openedBy = opener && 'spot' in opener ? opener.spot.element : undefined;
    return {
      opensMenu: opened.some(({ window }) => window.kind === 'popup'),
      opensForm: opened.some((view) => this.windows.actsIn(view).some(({ kind }) => kind === 'type')),
      placesCaret:
        typedHere &&
        ('spot' in act
          ? !next.field && (!box || contains(box, relativeTo(act.spot.at, act.window.bounds)))
          : act.kind === 'key' && /Backspace|Delete/.test(act.key)),
      inDropDown:
        opener?.kind === 'type' ||
        [openedBy, ...(openedBy?.ancestry ?? [])].some((element) => element?.role === 'combo box'),
    };
  }

  private async doing({ act, before, window }: Moment): Promise<Doing> {
    if (act.kind === 'type') return this.typing(act, before);
    if (act.kind === 'key') return this.pressing(act, before, window);
    const target = await this.targets.ofPointer(act.spot, before, act.kind === 'scroll');
    if (act.kind === 'hover') return { target, action: { kind: 'hover' } };
    const modifiers = listed(act.modifiers);
    if (act.kind === 'scroll') return { target, action: { kind: 'scroll', notches: act.notches, modifiers } };
    const { button } = act;
    if (act.kind === 'click')
      return { target, action: { kind: 'click', button, count: act.count, modifiers } };
    if (act.kind === 'hold')
      return {
        target,
        action: { kind: 'hold', button, durationMs: Math.min(act.durationMs, 600_000), modifiers },
      };
    const { release, spot } = act;
    const elsewhere =
      release.window.id !== spot.window.id ||
      (release.element && release.element.handle !== spot.element?.handle && !isContainer(release.element));
    const view = this.windows.viewAt(firstEventOf(act), release.window);
    const onto = elsewhere
      ? { window: this.windows.nameOf(view), target: await this.targets.ofPointer(release, view) }
      : undefined;
    return {
      target,
      action: { kind: 'drag', button, path: onto ? act.path.slice(-1) : thinned(act.path), onto, modifiers },
    };
  }

  private async pressing(
    act: Extract<Act, { kind: 'key' }>,
    before: Moment['before'],
    window: string,
  ): Promise<Doing> {
    const action: Action = {
      kind: 'key',
      key: act.key,
      modifiers: listed(act.modifiers),
      times: act.times > 1 ? act.times : undefined,
    };
    const event = firstEventOf(act);
    const inMenu = this.demonstration
      .sceneBefore(event)
      ?.views.some((view) => view.window.kind === 'popup' && this.windows.openerOf(view)?.kind !== 'type');
    // A shortcut belongs to the window. Any other key means what the focused control takes it to mean.
    const shortcut =
      /^F\d|^Escape$/.test(act.key) ||
      (act.key.length === 1 && act.modifiers.length > 0 && !'acvx'.includes(act.key)) ||
      act.modifiers.includes('Alt');
    if (inMenu || shortcut) return { action };
    const previous = this.acts[this.acts.indexOf(act) - 1];
    const focus =
      (await this.demonstration.focusBefore(event, act.window)) ??
      (previous?.kind === 'type' && previous.window.id === act.window.id ? previous.field : undefined);
    const button =
      act.key === 'Enter'
        ? (await this.demonstration.elements(before)).find(({ states }) => states.includes('default'))
        : undefined;
    const needs = button && [
      {
        kind: 'element' as const,
        window,
        element: { role: button.role, name: literal(button.name) },
        states: { enabled: true },
      },
    ];
    return {
      action,
      needs,
      target: focus && !isContainer(focus) ? await this.targets.ofFocus(focus, before) : undefined,
    };
  }

  private async typing(entry: Entry, before: Moment['before']): Promise<Doing> {
    const { field, transient, readBack } = entry;
    const caption = field && (field.label ?? (field.name === field.value ? '' : field.name) ?? '');
    const fieldName =
      caption ||
      (field && !isMultiline(field) && labelOf(field, await this.demonstration.elements(before))) ||
      '';
    const text = this.parameters.typed(entry, fieldName);
    const multiline = isMultiline(field) && !transient && field?.role !== 'paragraph';
    const action = { kind: 'type', text, mode: entry.mode, multiline, readBack } as const;
    const focus = transient ? await this.demonstration.focusBefore(firstEventOf(entry), entry.window) : field;
    if (field) {
      const target = focus && (await this.targets.ofFocus(focus, before));
      if (target && !transient) this.filled.push({ field, target });
      return { action, target };
    }
    const typedBox = this.boxes.get(entry);
    const picture = typedBox && (await this.targets.picture(before, typedBox.point));
    if (!typedBox || !picture) return { action };
    return {
      target: { picture },
      action: {
        ...action,
        mode: typedBox.oneLine ? 'fill' : 'start',
        box: relativeTo(typedBox.box, typedBox.point),
      },
    };
  }
}
