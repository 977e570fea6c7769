import type { Plan, PlannedStep } from '../../artifacts-schema/agent.ts';
import type { Goal } from '../../artifacts-schema/interpretation.ts';
import type { SceneWindow } from '../../artifacts-schema/operations/scene.ts';
import { parametersUsedBy } from '../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { type Element, isWholeScreen } from '../../artifacts-schema/screen.ts';
import type { Action, Effect, Step } from '../../artifacts-schema/step.ts';
import { anyText, type Values } from '../../artifacts-schema/template.ts';
import { wordsOfControls } from '../../targets/perception/window-words.ts';
import { withCountersFree } from '../compile/patterns.ts';
import { Untranslatable } from '../models/computer/keys.ts';
import { type Aim, type Aims, Unusable } from './aim.ts';
import { actionOf, clickOf, describe, leavesFocus, summaryOf, usualEffectOf } from './planned-actions.ts';
import { isSameAs, mayCommit } from './planned-commits.ts';
import type { Expectation, WantedPlan, WantedStep } from './reply.ts';

export type Ground = {
  pack: Pack;
  values: Values;
  state: string;
  aims: Aims;
  /** Starts the ids of the plan's steps and windows. */
  prefix: string;
  goal?: Goal;
  failed?: Step;
  /** The commits that have been sent. */
  committed: Step[];
  /** Actions past this many are left for a later plan. */
  horizon: number;
};

// The model has seen the screen at rest, so what it expects comes soon or not at all.
const plannedTimeoutMs = 4000;
// Except that with the whole desktop, what opens may be a program that has to start.
const launchTimeoutMs = 30_000;

/** Makes guarded steps of a model's reply. It throws `Unusable` at the first action that is out of bounds. */
export class Grounding {
  readonly plan: Plan;
  readonly #ground: Ground;
  #keyboard: { place: SceneWindow; element?: Element; known: boolean } | undefined;

  constructor(ground: Ground, { reason, actions, next, caution }: WantedPlan) {
    this.#ground = ground;
    this.plan = { reason, steps: [], windows: {}, next, caution };
    const { windows } = ground.aims.scene;
    const place =
      windows.find(({ window }) => window.focused) ?? windows.find(({ window }) => window.kind !== 'popup');
    this.#keyboard = place && { place, element: place.focus, known: true };
    if (next === (ground.goal ? 'resume' : 'done')) throw new Unusable(`"${next}" does not apply here.`);
    if (actions.length > 0 && next === 'give-up') throw new Unusable('A plan that gives up has no actions.');
    const cutShort = actions.findIndex((action, index) => !this.#add(action) || index + 1 === ground.horizon);
    // A goal is reached only on a screen that the model has seen.
    if ((cutShort >= 0 && cutShort < actions.length - 1) || (actions.length > 0 && next === 'done'))
      this.plan.next = 'look';
  }

  /** Says whether the picture still holds for the actions after it. */
  #add(written: WantedStep): boolean {
    if (written.kind === 'retarget') return this.#retarget(this.#ground.aims.at(written.at));
    const { aims, pack, values, state, prefix } = this.#ground;
    if (!pack.actionKinds.includes(written.kind))
      throw new Unusable(`This task allows no "${written.kind}" action.`);
    const keyboard = this.#keyboard;
    const aim =
      written.kind === 'key' || !written.at
        ? keyboard && aims.keyboard(keyboard.place, keyboard.element)
        : aims.at(written.at, written.kind);
    if (!aim) throw new Unusable('A key cannot follow the closing of a window. Look again first.');
    const action = actionOf(written, aim, aims);
    const commits = mayCommit(action, aim) || ('commits' in written && written.commits);
    const said = 'expect' in written ? written.expect : undefined;
    if (commits && (written.kind === 'key' || !written.at) && !keyboard?.known) {
      if (said)
        throw new Unusable(
          'A key that may commit must come first, or straight after typing, so that the focus is known.',
        );
      this.plan.next = 'look';
      return false;
    }
    const expect = this.#showable(said ?? usualEffectOf(action, aim, commits), action, aim);
    if (commits && expect === 'nothing')
      throw new Unusable('An action that may commit must expect something.');
    const id = `${prefix}-step-${this.plan.steps.length + 1}`;
    const step: Step = {
      ...{
        kind: 'step',
        id,
        from: state,
        to: state,
        summary: summaryOf(action, aim, aim.target?.element?.name ?? aim.target?.element?.label),
      },
      ...{ window: this.#nameOf(aim.place), target: aim.target, needs: this.#saying(aim.place) },
      ...{ action, commits, effects: this.#effects(expect, aim.place, id) },
      timeoutMs: expect === 'opens-dialog' && this.#hasWholeDesktop() ? launchTimeoutMs : plannedTimeoutMs,
    };
    const standsFor = commits ? this.#taughtCommit(action, aim) : undefined;
    this.plan.steps.push({
      step,
      standsFor,
      point: clickOf(action, aim),
      description: describe(action, aim, values),
    });
    const element = !commits && leavesFocus(action, aim) ? aim.element : undefined;
    this.#keyboard =
      expect === 'closes' ? undefined : { place: aim.place, element, known: element !== undefined };
    return !commits && !/^(opens|reacts)/.test(expect) && action.kind !== 'scroll';
  }

  #hasWholeDesktop(): boolean {
    return this.#ground.aims.scene.windows.some(({ window }) => isWholeScreen(window));
  }

  /** A shell's menus need not be windows, and it stays open whatever is closed through it. */
  #showable(expect: Expectation, action: Action, { place }: Aim): Expectation {
    const isForShell = place.window.kind === 'shell' || (action.kind === 'key' && action.key === 'Meta');
    return this.#hasWholeDesktop() &&
      isForShell &&
      /^(opens-menu|closes|changes)$/.test(expect) &&
      action.kind !== 'type'
      ? 'reacts'
      : expect;
  }

  /** The step keeps its id, action and effects, so the journal knows it and its own effects must show. */
  #retarget(aim: Aim): false {
    const { failed, pack, values } = this.#ground;
    if (!failed?.target || failed.action.kind === 'key')
      throw new Unusable('There is no failed step with a control to point out.');
    if (
      aim.place.name !== failed.window &&
      !(aim.place.window.kind === 'popup' && pack.windows[failed.window]?.kind === 'popup')
    )
      throw new Unusable(`That point is not in the window of ${failed.id}.`);
    if (parametersUsedBy(failed.action).some((name) => pack.parameters[name]?.type === 'secret'))
      throw new Unusable(`${failed.id} types a secret, which goes only where it was taught.`);
    const lost = parametersUsedBy(failed.target).filter(
      (name) => !parametersUsedBy(aim.target).includes(name),
    );
    if (lost.length > 0)
      throw new Unusable(`${failed.id} needs the one control that shows the value of ${lost.join(', ')}.`);
    const { action } = failed;
    if (action.kind === 'type' && !aim.element?.states.includes('editable'))
      throw new Unusable('That is not known to be a field.');
    const commits = failed.commits || mayCommit(action, aim);
    if (commits && failed.effects.length === 0)
      throw new Unusable(`That control may commit, and ${failed.id} did not.`);
    if (commits) this.#taughtCommit(action, aim);
    const description = `${describe(action, aim, values)}, in place of "${failed.summary}"`;
    this.plan.steps.push({
      step: { ...failed, target: aim.target, commits, source: undefined },
      retargets: true,
      description,
    });
    return false;
  }

  /** The commit of the goal in hand that an action is. Any other that the run knows is refused. */
  #taughtCommit(action: Action, aim: Aim): string | undefined {
    const { pack, goal, committed, values } = this.#ground;
    const isSame = (step: Step) => step.commits && isSameAs(step, action, aim, values);
    if (committed.some(isSame)) throw new Unusable('That commit was sent already, and is never sent twice.');
    const taught = pack.transitions.filter(isSame);
    const own = goal?.commits ? taught.find(({ id }) => goal.steps.includes(id)) : undefined;
    const [other] = taught;
    if (!own && other)
      throw new Unusable(`That commit is ${other.id}, which the taught steps send themselves.`);
    return own?.id;
  }

  #nameOf({ name, window: { application, kind, title } }: SceneWindow): string {
    const { pack, aims } = this.#ground;
    const titles = [kind === 'popup' ? anyText : withCountersFree(aims.template(title))];
    if (!Object.hasOwn(pack.windows, name))
      this.plan.windows[name] = { application, kind, titles, origin: 'step' };
    return name;
  }

  /** An untaught dialog is known by its words, since an application may put any question under one title. */
  #saying({ name, window, elements }: SceneWindow): Effect[] | undefined {
    const { pack, aims } = this.#ground;
    const words = wordsOfControls(elements);
    if (Object.hasOwn(pack.windows, name) || window.kind === 'popup' || words === '') return undefined;
    if (window.kind !== 'dialog' && Object.keys(pack.windows).length === 0) return undefined;
    return [{ kind: 'words', window: name, words: withCountersFree(aims.template(words)) }];
  }

  #effects(expect: Expectation, { name, window: { application } }: SceneWindow, id: string): Effect[] {
    if (expect === 'nothing') return [];
    if (expect === 'reacts') return [{ kind: 'redrawn', window: name, orWindows: true, orTitle: true }];
    if (expect === 'changes') return [{ kind: 'redrawn', window: name, orTitle: true }];
    if (expect === 'closes') return [{ kind: 'closed', window: name }];
    const [window, kind] = [`${id}-opens`, expect === 'opens-menu' ? 'popup' : 'dialog'] as const;
    this.plan.windows[window] = { application, kind, titles: [anyText], origin: 'step' };
    return [{ kind: 'opened', window }];
  }
}

export const needsApproval = ({ step, standsFor }: PlannedStep): boolean =>
  step.commits && standsFor === undefined;

export function tryGrounding(ground: Ground, reply: WantedPlan): { plan: Plan } | { faults: string[] } {
  try {
    return { plan: new Grounding(ground, reply).plan };
  } catch (error) {
    if (error instanceof Unusable || error instanceof Untranslatable) return { faults: [error.message] };
    throw error;
  }
}
