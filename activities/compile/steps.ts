import { contains, relativeTo } from '../../artifacts-schema/geometry.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Effect, Step } from '../../artifacts-schema/step.ts';
import { namesARow } from '../../artifacts-schema/target.ts';
import { chordOf } from '../../targets/perception/typed-text.ts';
import { commits, type Sequel } from './commits.ts';
import { partsHoldingDate } from './date-parts.ts';
import { type Demonstration, type Scene, viewOf } from './demonstration.ts';
import { choiceEffects, opensDropDown } from './drop-downs.ts';
import { findChoice, type SeenChoice, seenChoiceEffects } from './drop-downs-by-sight.ts';
import { effectsOf, type Filled, type Moment, selectionEffect, windowsOpenedBy } from './effects.ts';
import type { Act, Entry } from './entries.ts';
import { firstEventOf, lastEventOf } from './gestures.ts';
import { pressing, typing } from './keyboard-actions.ts';
import { selectedEntry } from './list-entries.ts';
import { PackWindows } from './pack-windows.ts';
import type { Parameters } from './parameters.ts';
import { pointing } from './pointer-actions.ts';
import { reading } from './reads.ts';
import { markRenewal } from './renewals.ts';
import { Restless } from './restless.ts';
import { emptiedBySight, partsLeftBy, stillHolding } from './still-holding.ts';
import { summarise } from './summary.ts';
import { Targets } from './targets.ts';
import { ticking } from './ticks.ts';
import { boxTypedInto, type TypedBox } from './typed-box.ts';
import type { Doing, Workbench } from './workbench.ts';

export type LooseStep = Omit<Step, 'id' | 'from' | 'to' | 'source'> & {
  source: Omit<NonNullable<Step['source']>, 'trace'>;
};

const clearsAField = (act: Act) =>
  act.kind === 'key' && /^(Control\+[a/]|(Shift\+)?(Home|End|Backspace|Delete))$/.test(chordOf(act));

/** Makes a guarded step of each act. */
export class StepWriter implements Workbench {
  readonly demonstration: Demonstration;
  readonly parameters: Parameters;
  readonly windows: PackWindows;
  readonly targets: Targets;
  readonly restless = new Restless();
  private readonly acts: Act[];
  private readonly boxes = new Map<Act, TypedBox>();
  private readonly ticks = new Map<Act, Doing | undefined>();
  private readonly choices = new Map<Act, SeenChoice | undefined>();
  private readonly steps: LooseStep[] = [];
  private filled: Filled[] = [];

  constructor(demonstration: Demonstration, parameters: Parameters, acts: Act[]) {
    [this.demonstration, this.parameters, this.acts] = [demonstration, parameters, acts];
    this.windows = new PackWindows(demonstration, acts, Object.values(parameters.declared));
    this.targets = new Targets(demonstration, parameters);
  }

  async write(): Promise<LooseStep[]> {
    for (const [index, act] of this.acts.entries()) {
      if (act.kind === 'type') await this.findWhereTyped(act, this.acts[index - 1]);
    }
    // Before any other picture is chosen, since a box that a parameter sets must be left out of them all.
    for (const [index, act] of this.acts.entries())
      this.choices.set(act, await findChoice(this, act, this.sceneAfter(index)));
    for (const [index, act] of this.acts.entries())
      this.ticks.set(act, await ticking(this, act, this.sceneAfter(index)));
    for (const [index, act] of this.acts.entries()) await this.writeStep(act, index);
    this.windows.addAmbient();
    return this.steps;
  }

  /** The screen once the next act was due. */
  private sceneAfter(index: number): Scene | undefined {
    const [act, next] = this.acts.slice(index, index + 2) as [Act, Act?];
    const scene = next
      ? this.demonstration.sceneBefore(firstEventOf(next))
      : this.demonstration.scenes.at(-1);
    return scene && scene.id > firstEventOf(act) ? scene : undefined;
  }

  private async findWhereTyped(entry: Entry, previous: Act | undefined): Promise<void> {
    const { demonstration } = this;
    const { window, field } = entry;
    const typedBox = field ? undefined : await boxTypedInto(demonstration, entry, previous);
    if (typedBox) this.boxes.set(entry, typedBox);
    const area = field ? relativeTo(field.bounds, window.bounds) : typedBox?.box;
    if (!area) return;
    const known = this.restless.areasIn(window).length;
    await this.restless.watch(demonstration, entry, area);
    const filled = await demonstration.frame(viewOf(demonstration.sceneAfter(lastEventOf(entry)), window));
    this.targets.addVolatile(window, area, filled);
    for (const changing of this.restless.areasIn(window).slice(known))
      this.targets.addVolatile(window, changing);
  }

  private async writeStep(act: Act, index: number): Promise<void> {
    const before = this.windows.viewAt(firstEventOf(act), act.window);
    const [window, after] = [this.windows.nameOf(before), this.sceneAfter(index)];
    const moment = { act, window, before, after };
    const doing = await this.doing(moment, index);
    const { action, target } = doing;
    const sequel = this.sequelOf(moment, index);
    const selection =
      windowsOpenedBy(this, moment).length === 0 && (await selectionEffect(this, { ...moment, target }));
    const committing = action.kind !== 'tick' && !selection && commits(act, sequel);
    const effects = selection
      ? [selection]
      : await this.effects({ ...moment, target }, doing, sequel, committing);
    const needs = [
      ...(doing.needs ?? []),
      ...(committing ? await stillHolding(this, this.steps, before) : []),
    ];
    if (effects.some(({ kind }) => kind === 'redrawn'))
      effects.push(...(await emptiedBySight(this, needs, viewOf(after, act.window))));
    if (committing) this.filled = [];
    if (target && namesARow(target)) this.dropScrollsIn(window);
    if (act.kind === 'type' && act.field && !act.transient && target)
      this.filled.push({ field: act.field, target });

    const source = { events: act.events, before: before.frame, after: viewOf(after, act.window)?.frame };
    const step: LooseStep = {
      kind: 'step',
      summary: summarise(action, target),
      window,
      ...doing,
      needs: needs.length > 0 ? needs : undefined,
      effects,
      commits: committing,
      source,
    };
    // The demonstration found the caret in place. A run, with no accessibility to ask, must put it there.
    // The step for a field of one line does so itself, and finds the field before the click has changed its look.
    if (
      this.boxes.get(act)?.oneLine === false &&
      target &&
      this.windows.evidence[window]?.origin === 'start' &&
      this.windows.actsIn(before)[0] === act
    ) {
      this.steps.push({
        ...step,
        summary: 'Click in the field',
        action: { kind: 'click', button: 'left', count: 1 },
        effects: [],
      });
    }
    await markRenewal(this, this.steps, step, before, this.windows.typed);
    this.steps.push(step);
    this.markOptional(sequel);
  }

  /** Scrolling that led to the demonstrated row would lead away from another. A run scrolls to its own. */
  private dropScrollsIn(window: string): void {
    const onlyScrolls = (step?: LooseStep) =>
      step?.window === window &&
      step.action.kind === 'scroll' &&
      !step.action.modifiers &&
      step.action.notches.x === 0;
    while (onlyScrolls(this.steps.at(-1))) this.steps.pop();
  }

  /** There is nothing to pick when an optional value is blank, and so no list to open. Nor has a blank date any parts. */
  private markOptional({ inDropDown }: Sequel): void {
    const last = this.steps.at(-1);
    const onlyWith = parametersUsedBy([last?.target, last && partsLeftBy(last)]).find(
      (name) => this.parameters.all[name]?.default === '',
    );
    if (onlyWith !== undefined)
      for (const step of this.steps.slice(inDropDown ? -2 : -1)) step.onlyWith = onlyWith;
  }

  private async doing(moment: Moment, index: number): Promise<Doing> {
    const { act, before } = moment;
    if (act.kind === 'type') return typing(this, act, before, this.boxes.get(act));
    if (act.kind === 'key') return pressing(this, act, before, this.acts[index - 1]);
    if (act.kind === 'read') return reading(this, act, before);
    const doing = this.ticks.get(act) ?? (await pointing(this, act, before));
    const isPictured = doing.action.kind === 'click' && doing.target?.text === undefined;
    const entry = isPictured && (await selectedEntry(this, act, before, this.acts.slice(index + 1)));
    return entry ? { ...doing, target: entry } : doing;
  }

  private async effects(
    moment: Moment,
    doing: Doing,
    sequel: Sequel,
    committing: boolean,
  ): Promise<Effect[]> {
    const { action } = doing;
    // A tick checks its own box, and where the caret went is shown by reading back what is typed there.
    const blindFocus = sequel.placesCaret && !('spot' in moment.act && moment.act.spot.element);
    if (action.kind === 'tick' || action.kind === 'read' || blindFocus) return [];
    const seen = this.choices.get(moment.act);
    return [
      ...(await effectsOf(this, moment, committing, this.filled)),
      ...(await partsHoldingDate(this, moment, doing)),
      ...(await (seen ? seenChoiceEffects(this, moment, seen) : choiceEffects(this, moment))),
    ];
  }

  private sequelOf(moment: Moment, index: number): Sequel {
    const { act, before } = moment;
    const opened = windowsOpenedBy(this, moment);
    const opener = before.window.kind === 'popup' ? this.windows.openerOf(before) : undefined;
    return {
      opensMenu: opened.some(({ window }) => window.kind === 'popup'),
      opensForm: opened.some((view) => this.windows.actsIn(view).some(({ kind }) => kind === 'type')),
      placesCaret: this.placesCaret(
        act,
        this.acts.slice(index + 1).find((later) => !clearsAField(later)),
      ),
      inDropDown: opener?.kind === 'type' || opensDropDown(opener) || this.choices.get(act) !== undefined,
    };
  }

  private placesCaret(act: Act, next: Act | undefined): boolean {
    if (next?.kind !== 'type' || next.window.id !== act.window.id) return false;
    if (!('spot' in act)) return clearsAField(act);
    const box = this.boxes.get(next)?.box;
    return !next.field && (!box || contains(box, relativeTo(act.spot.at, act.window.bounds)));
  }
}
