import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { routinesOf, statesFrom, stepsFrom, taskEntries } from '../../../artifacts-schema/pack-graph.ts';
import { parametersUsedBy, renamed, stringsIn } from '../../../artifacts-schema/pack-soundness.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import { namesReadBy } from '../../../artifacts-schema/read-value.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import type { WindowEvidence } from '../../../artifacts-schema/target.ts';
import { matches, parameterOf } from '../../../artifacts-schema/template.ts';
import type { View } from '../../../artifacts-schema/trace.ts';
import { launchRoutines, type Line } from '../line.ts';
import { freeName } from '../names.ts';
import { echoPattern } from '../patterns.ts';
import { messageNeededBy } from '../sayings.ts';
import type { LooseStep } from '../steps.ts';
import { EarlierSights, scenesAround } from './base-pack.ts';

const windowsIn = (part: unknown): string[] => [...new Set(stringsIn(part, (key) => key === 'window'))];

/** A copy of a pack that grows by the steps of a further demonstration. Those keep their own names until they are added. */
export class Graft {
  readonly pack: Pack;
  readonly line: Line;
  readonly earlier: EarlierSights;
  private readonly trace: Hash;
  private readonly windowNames = new Map<string, string>();
  private readonly parameterNames = new Map<string, string>();
  private readonly taskWindows: string[];

  constructor(base: Pack, line: Line, trace: Hash) {
    [this.pack, this.line, this.trace] = [structuredClone(base), line, trace];
    this.earlier = new EarlierSights(line.demonstration.store);
    this.taskWindows = windowsIn(this.taskSteps.map((step) => ({ ...step, otherwise: undefined })));
  }

  get taskSteps(): Step[] {
    return stepsFrom(this.pack, taskEntries(this.pack));
  }

  /** How the task leaves the screen, which is also how the next run finds it. */
  viewsAtEnd(): Promise<View[]> {
    const last = this.taskSteps.filter(({ to }) => this.pack.states[to]?.terminal === 'success');
    return this.earlier.of(last, 'after');
  }

  /** The task's windows that one of the demonstration's can be. */
  knownAs(name: string): string[] {
    const { windows, parameters } = this.line;
    const own = windows.evidence[name];
    const titles = windows.viewsOf(name).map(({ window }) => window.title.replace(/^[*•●]\s?/, ''));
    const fits = (pattern: string) =>
      titles.some((title) => matches(this.loosened(pattern), parameters.values, title));
    const messageIn = (steps: LooseStep[] | Step[], window: string) =>
      messageNeededBy(steps.find((step) => step.window === window) ?? {});
    const message = messageIn(this.line.steps, name);
    return this.taskWindows.filter((known) => {
      if ((messageIn(this.pack.transitions, known) ?? message) !== message) return false;
      const other = this.pack.windows[known];
      return (
        other && other.application === own?.application && other.kind === own.kind && other.titles.some(fits)
      );
    });
  }

  isNew(name: string): boolean {
    return this.knownAs(name).length === 0;
  }

  /** The step at `index`, or the end of the demonstration, and the windows as they were just before. */
  viewsBefore(index: number): View[] {
    const events = this.line.steps[index]?.source.events;
    return scenesAround(this.line.demonstration, [], events).after?.views ?? [];
  }

  viewBefore(index: number, name: string): View | undefined {
    const own = this.line.windows.viewsOf(name);
    return this.viewsBefore(index).find((view) => own.includes(view));
  }

  addState(stem: string, state: Pack['states'][string] = {}): string {
    const name = freeName(stem, 'state', '-', this.pack.states);
    this.pack.states[name] = state;
    return name;
  }

  /** Returns the state that the steps begin at. */
  addPath(stem: string, steps: LooseStep[], end: string): string {
    if (steps.length === 0) return end;
    const entry = this.addState(stem);
    let from = entry;
    for (const [index, { source, ...step }] of steps.entries()) {
      const id = this.freeId(
        `${entry}-step-${index + 1}`,
        this.pack.transitions.map((other) => other.id),
      );
      const to =
        index === steps.length - 1
          ? end
          : this.freeId(`${entry}-after-${index + 1}`, Object.keys(this.pack.states));
      this.pack.states[to] ??= {};
      this.pack.transitions.push({
        id,
        from,
        to,
        ...this.adopt(step),
        source: { trace: this.trace, ...source },
      });
      from = to;
    }
    return entry;
  }

  /** Part of the demonstration in the pack's names. The windows and parameters that it needs are added to the pack. */
  adopt<Part>(part: Part): Part {
    for (const name of parametersUsedBy(part)) this.adoptParameter(name);
    const inPack = (name: string) =>
      (this.parameterNames.get(parameterOf(name)) ?? parameterOf(name)) +
      name.slice(parameterOf(name).length).replace(/^\.\d+\./, '.');
    const windowInPack = (key: string, value: unknown) =>
      key === 'window' && typeof value === 'string' ? this.adoptWindow(value) : value;
    return renamed(JSON.parse(JSON.stringify(part, windowInPack)) as Part, inPack);
  }

  /** Drops a routine that has been taught again, with all that only it used. */
  dropUnreachable(before: Pack): void {
    const { pack } = this;
    const reachable = (of: Pack) =>
      statesFrom(of, [...taskEntries(of), ...routinesOf(of).map(({ entry }) => entry)]);
    const lost = reachable(before).difference(reachable(pack));
    const dropped = pack.transitions.filter(({ from }) => lost.has(from));
    pack.transitions = pack.transitions.filter(({ from }) => !lost.has(from));
    for (const state of lost) delete pack.states[state];
    const rest = [pack.transitions, pack.routines, pack.atStart, pack.verifiers];
    for (const name of new Set(windowsIn(dropped)).difference(new Set(windowsIn(rest))))
      delete pack.windows[name];
    const used = new Set(parametersUsedBy([rest, pack.windows]));
    for (const name of new Set(parametersUsedBy(dropped)).difference(used)) delete pack.parameters[name];
  }

  /** A value that this demonstration did not declare, such as one that was read, may be any. */
  private loosened(pattern: string): string {
    return renamed(pattern, (name) => (name === '#' || name in this.line.parameters.values ? name : '*'));
  }

  private freeId(wanted: string, taken: string[]): string {
    return taken.includes(wanted) ? this.freeId(`${wanted}b`, taken) : wanted;
  }

  /** A declared name means the pack's parameter of that name. One that the compiler proposed is always a new one. */
  private adoptParameter(name: string): void {
    const { pack, line } = this;
    const parameter = line.parameters.all[name];
    if (!parameter || this.parameterNames.has(name)) return;
    if (parameter.type === 'list') return this.adoptFields(name, parameter.fields ?? []);
    const { parameters, secrets } = line.demonstration.trace;
    const declared = Object.hasOwn(parameters, name) || secrets.includes(name);
    const reads = namesReadBy(pack.transitions);
    const taken = { ...pack.parameters, ...Object.fromEntries(reads.map((read) => [read, true])) };
    const inPack = declared ? name : freeName(name, 'text', '_', taken);
    this.parameterNames.set(name, inPack);
    if (!Object.hasOwn(taken, inPack)) pack.parameters[inPack] = parameter;
  }

  /** A branch may need more of an item than the task does. Runs that never gave that field go on working. */
  private adoptFields(name: string, fields: string[]): void {
    const list = this.pack.parameters[name];
    if (list?.type !== 'list')
      throw new UsageError(
        `"${this.pack.name}" has no list ${name}, and a branch cannot add a loop. Record the whole task with that list.`,
      );
    for (const field of fields.filter((own) => !list.fields?.includes(own))) {
      list.fields = [...(list.fields ?? []), field];
      list.optionalFields = [...(list.optionalFields ?? []), field];
    }
  }

  private adoptWindow(name: string): string {
    const { pack, line } = this;
    const own = line.windows.evidence[name];
    const known = this.windowNames.get(name) ?? this.knownAs(name)[0];
    if (known !== undefined || !own) return known ?? name;
    const title = line.windows.viewsOf(name)[0]?.window.title ?? '';
    const ofTheTask = Object.values(pack.windows).some(({ application }) => application === own.application);
    // A dialog that stood there when this demonstration began does not when a run does.
    const needed = own.origin === 'start' && own.kind === 'main' && !ofTheTask;
    const titles = own.origin === 'start' && !needed ? [echoPattern(title, line.windows.typed)] : own.titles;
    const evidence: WindowEvidence = {
      ...own,
      titles: this.adopt(titles),
      origin: needed ? 'start' : 'step',
    };
    const inPack = freeName(title, own.kind, '-', pack.windows);
    pack.windows[inPack] = evidence;
    pack.routines.launch = {
      ...launchRoutines(line.demonstration.trace, { evidence }),
      ...pack.routines.launch,
    };
    this.windowNames.set(name, inPack);
    return inPack;
  }
}
