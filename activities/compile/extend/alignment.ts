import { statesAfter, statesFrom, taskEntries } from '../../../artifacts-schema/pack-graph.ts';
import { namesUsedBy, parametersUsedBy, renamed } from '../../../artifacts-schema/pack-soundness.ts';
import type { Action, Step } from '../../../artifacts-schema/step.ts';
import type { ElementEvidence } from '../../../artifacts-schema/target.ts';
import { isSamePlace } from '../same-place.ts';
import type { LooseStep } from '../steps.ts';
import type { Graft } from './graft.ts';
import { itemReached } from './loops.ts';

/** How far a demonstration has followed the pack: its next step, the state there, and the step that led to it. */
export type Position = { index: number; state: string; cameBy?: Step };
export type Reach = Position & { path: Step[] };

const forAnyItem = <T>(part: T) => JSON.stringify(renamed([part], (name) => name.replace(/\.\d+\./, '.')));

function gistOf(action: Action): string {
  if (action.kind === 'key') return JSON.stringify([action.key, action.modifiers, action.times]);
  return action.kind === 'click'
    ? JSON.stringify([action.button, action.count, action.modifiers])
    : action.kind;
}

/** A row that a parameter names may have been demonstrated with any other. */
const sameElement = (known: ElementEvidence, own: ElementEvidence) =>
  known.role === own.role &&
  (parametersUsedBy(known).length > 0 ||
    forAnyItem([known.name, known.label, known.row]) === forAnyItem([own.name, own.label, own.row]));

/** Which steps of a further demonstration are steps that the task has already. */
export class Alignment {
  private readonly twins: Step[][];
  /** What this demonstration typed at each of the task's steps. */
  private readonly typed = new Map<string, string | undefined>();
  private readonly graft: Graft;

  private constructor(graft: Graft, twins: Step[][]) {
    [this.graft, this.twins] = [graft, twins];
  }

  static async of(graft: Graft): Promise<Alignment> {
    const { taskSteps } = graft;
    const twins = [];
    for (const [index, own] of graft.line.steps.entries()) {
      const windows = graft.knownAs(own.window);
      const alike = taskSteps.filter(
        (known) => windows.includes(known.window) && gistOf(known.action) === gistOf(own.action),
      );
      const same = await Promise.all(alike.map((known) => sameTarget(graft, known, own, index)));
      twins.push(alike.filter((_, at) => same[at]));
    }
    return new Alignment(graft, twins);
  }

  /** A demonstration may begin in the middle of the task. */
  beginning(): Position {
    const { pack } = this.graft;
    const twins = this.twins[0] ?? [];
    const entry = twins.find(({ from }) => taskEntries(pack).includes(from));
    const midway = { index: 0, state: (entry ?? twins.find(({ target }) => target))?.from ?? pack.start };
    // Steps that lead straight into the task's first are a preamble, even if the task has their like further on.
    const { index, path } = this.furthest(midway);
    const isPreamble =
      !entry && !path.some(({ commits }) => commits) && this.carriesOn({ index, state: pack.start });
    return isPreamble ? { index: 0, state: pack.start } : midway;
  }

  /** As far as the demonstration goes on along the task's own steps. */
  furthest(from: Position, path: Step[] = []): Reach {
    const states = this.pastReads(from.cameBy ? statesAfter(from.cameBy) : [from.state]);
    const ways = (this.twins[from.index] ?? [])
      .filter((step) => states.includes(step.from) && !this.corrects(step, from.index))
      .filter((step) => this.fitsItem(step, from.index))
      .map((step) => this.furthest({ index: from.index + 1, state: step.to, cameBy: step }, [...path, step]));
    const endsSooner = (way: Position) => Number(!this.graft.pack.states[way.state]?.terminal);
    return (
      ways.toSorted((a, b) => b.index - a.index || endsSooner(a) - endsSooner(b))[0] ?? { ...from, path }
    );
  }

  follow(from: Position): Position {
    const reached = this.furthest(from);
    for (const [at, step] of reached.path.entries())
      if (!namesUsedBy(step.action).some((name) => name.includes('.')))
        this.typed.set(step.id, this.textAt(from.index + at));
    return reached;
  }

  /** The first place from which the demonstration follows the task again, to its own end or to a new window. */
  rejoin(left: Position): Position | undefined {
    const { pack, line } = this.graft;
    const ahead = [...statesFrom(pack, [left.state])];
    const distance = ({ from }: Step) => (ahead.includes(from) ? ahead.indexOf(from) : ahead.length);
    for (let index = left.index; index < line.steps.length; index++) {
      const step = this.twins[index]
        ?.toSorted((a, b) => distance(a) - distance(b))
        .find(({ from }) => this.carriesOn({ index, state: from }));
      if (step) return { index, state: step.from };
    }
    return undefined;
  }

  /** A further demonstration need not press the read key where the first did. */
  private pastReads(states: string[]): string[] {
    const transitions = this.graft.pack.transitions.filter(({ action }) => action.kind === 'read');
    return [...statesFrom({ transitions }, states)];
  }

  private carriesOn(from: Position): boolean {
    const { index, path } = this.furthest(from);
    const next = this.graft.line.steps[index];
    // A Tab alone could be any of them.
    const telling = path.some(({ action, commits }) => commits || action.kind !== 'key');
    return telling && (!next || this.graft.isNew(next.window));
  }

  /** Of the two steps that finish a list's item, the demonstration's own further items say which it took. */
  private fitsItem({ when }: Step, index: number): boolean {
    const { steps } = this.graft.line;
    const all = when ? itemReached(steps, when.list) : 0;
    if (!when || all === 0) return true;
    return itemReached(steps.slice(0, index + 1), when.list) < all === (when.item === 'more');
  }

  /** Other text in a field that was filled already is a correction, which the task's own step would not make. */
  private corrects({ id }: Step, index: number): boolean {
    return this.typed.has(id) && this.typed.get(id) !== this.textAt(index);
  }

  private textAt(index: number): string | undefined {
    const action = this.graft.line.steps[index]?.action;
    return action?.kind === 'type' ? action.text : undefined;
  }
}

async function sameTarget(graft: Graft, known: Step, own: LooseStep, index: number): Promise<boolean> {
  const [theirs, ours] = [known.target ?? {}, own.target ?? {}];
  const byKeyboard = own.action.kind === 'key' || own.action.kind === 'type';
  if (byKeyboard && !(known.target && own.target)) return true;
  if (theirs.element && ours.element) return sameElement(theirs.element, ours.element);
  if (theirs.text !== undefined && ours.text !== undefined)
    return forAnyItem(theirs.text) === forAnyItem(ours.text);
  const frame = await graft.line.demonstration.frame(graft.viewBefore(index, own.window));
  if (!frame || !theirs.picture || !ours.picture) return false;
  return isSamePlace(graft.line.demonstration.store, frame, theirs.picture, ours.picture);
}
