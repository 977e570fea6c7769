import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { AuditHead } from '../../artifacts-schema/audit.ts';
import type { RoutineKind } from '../../artifacts-schema/pack-graph.ts';
import type { StepRecord } from '../../artifacts-schema/receipt.ts';
import type { RunEvent, RunEventOf, Wait } from '../../artifacts-schema/run.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import type { Judgement } from '../../artifacts-schema/verdict.ts';
import { Agency } from '../agent/agency.ts';

type Place = Pick<Standing, 'state' | 'chosen' | 'cameBy'>;

/** A routine that the run is in, and the place that it returns to. */
export type Call = { routine: RoutineKind; entry: string; from: Place };

/** Where a run stands, as its log tells it. */
export class Standing {
  values: Values = {};
  /** What read steps have found. */
  readonly outputs: Values = {};
  readonly agency = new Agency();
  execution?: string;
  startedAt?: string;
  baseline?: Hash;
  /** Where the last finished step led. */
  state?: string;
  chosen?: string;
  /** The step that led to `state`, unless a sign did. */
  cameBy?: string;
  /** Outermost first. */
  readonly calls: Call[] = [];
  /** The routine that has returned, until the run takes its next step. */
  returnedFrom?: RoutineKind;
  /** Who or what has had the screen since the task's last step. */
  disturbedBy?: 'person' | 'routine';
  /** The task's steps that are done since it last began afresh or committed. */
  behind: string[] = [];
  restarts = 0;
  loggedInSinceCommit = false;
  /** What was known of the result before the look-up. */
  judgedUnseen?: Judgement;
  /** How often each routine was called since the task last took a step. */
  readonly timesCalled = new Map<string, number>();
  /** How often the run was put at each state with no step. */
  readonly timesMovedTo = new Map<string, number>();
  /** One for each visit that was asked for, in order. */
  readonly steps: StepRecord[] = [];
  /** The agent's answer for a step that the run cannot go past. */
  stuck?: { status: 'halted' | 'unknown'; reason: string };
  wait?: Wait;
  /** Those since the run last got any further. */
  faults: string[] = [];
  ended?: RunEventOf<'ended'>;
  judgement?: Judgement;
  audit?: AuditHead;
  receipt?: Hash;
  readonly #finished = new Map<string, number>();
  readonly #taken = new Map<string, number>();

  /** Since the run last began afresh, and not counting the times that it led another way. */
  timesTaken(step: string): number {
    return this.#taken.get(step) ?? 0;
  }

  nextVisitTo(step: string): number {
    return (this.#finished.get(step) ?? 0) + 1;
  }

  /** The commit that may or may not have happened. It stays so while a routine runs. */
  get doubt(): StepRecord | undefined {
    return this.steps.find(({ status }) => status === 'unknown');
  }

  /** Whether it may work round a step that halts: never while a commit is in doubt, or in a look-up, which is evidence. */
  get mayDepart(): boolean {
    return this.baseline !== undefined && !this.doubt && !this.judgedUnseen;
  }

  /** Whether a model may take over. */
  get isRecoverable(): boolean {
    return this.agency.enabled && this.mayDepart;
  }

  get hasCommitted(): boolean {
    return this.steps.some(({ commits, status }) => commits && (status === 'done' || status === 'unknown'));
  }

  note(event: RunEvent, entry: Hash): void {
    this.wait = event.kind === 'waiting' ? event.wait : undefined;
    if (['begun', 'chosen', 'step', 'called', 'moved'].includes(event.kind)) this.faults = [];
    this.agency.note(event);
    if (this.wait?.kind === 'person' && this.baseline) this.disturbedBy = 'person';
    if (event.kind === 'committing') this.loggedInSinceCommit = false;
    if (event.kind === 'claimed') [this.execution, this.startedAt] = [event.execution, event.startedAt];
    else if (event.kind === 'begun') this.baseline = event.baseline;
    else if (event.kind === 'chosen') this.chosen = event.step;
    else if (event.kind === 'called') this.#noteCall(event);
    else if (event.kind === 'moved') this.#noteMove(event);
    else if (event.kind === 'committing') this.#record(event, 'unknown', entry);
    else if (event.kind === 'step') this.#noteStep(event, entry);
    else if (event.kind === 'fault') this.faults.push(event.message);
    else if (event.kind === 'ended') this.ended ??= event;
    else if (event.kind === 'judged') this.judgement = event.judgement;
    else if (event.kind === 'closed') this.receipt = event.receipt;
  }

  #noteStep(event: RunEventOf<'step'>, entry: Hash): void {
    const { verdict, commits, report } = event;
    const status = verdict.status === 'diverted' ? 'interrupted' : verdict.status;
    this.#record(event, status === 'interrupted' && commits && report.sent ? 'unknown' : status, entry);
    if (verdict.status === 'diverted' && !report.sent) this.steps.pop();
    this.audit = event.audit;
    if (this.agency.absorbs(event, this.isRecoverable)) return;
    if (verdict.status === 'halted' || verdict.status === 'unknown') this.stuck = verdict;
    // There may have been nothing to abandon. The task's own guards decide whether it can begin.
    if (verdict.status === 'halted' && this.calls.at(-1)?.routine === 'abandon') this.#arrive({}, true);
    if (verdict.status !== 'done') return;
    this.#finished.set(event.step, event.visit);
    Object.assign(this.outputs, report.read);
    this.#taken.set(event.step, this.timesTaken(event.step) + 1);
    if (this.calls.length === 0) {
      this.timesCalled.clear();
      this.disturbedBy = undefined;
      this.behind = commits ? [] : [...this.behind, event.step];
    }
    this.#arrive({ state: event.to, cameBy: event.step }, event.returns);
  }

  #noteCall({ routine, entry, judgement }: RunEventOf<'called'>): void {
    const { state, chosen, cameBy } = this;
    this.calls.push({ routine, entry, from: { state, chosen, cameBy } });
    this.timesCalled.set(entry, (this.timesCalled.get(entry) ?? 0) + 1);
    this.judgedUnseen ??= judgement;
    this.loggedInSinceCommit ||= routine === 'log-in' && this.hasCommitted;
    if (this.baseline) this.disturbedBy ??= 'routine';
    this.#arrive({ state: entry });
  }

  #noteMove({ to, returns, afresh, settled, forked }: RunEventOf<'moved'>): void {
    if (afresh) this.calls.length = 0;
    if (forked && this.cameBy) this.#taken.set(this.cameBy, this.timesTaken(this.cameBy) - 1);
    this.timesMovedTo.set(to, (this.timesMovedTo.get(to) ?? 0) + 1);
    // A step that was broken off is a new visit when the run comes to it again.
    for (const { step, visit, status } of this.steps)
      if ((status === 'interrupted' || status === 'halted') && this.calls.length === 0)
        this.#finished.set(step, Math.max(visit, this.#finished.get(step) ?? 0));
    if (settled ?? afresh) this.disturbedBy = undefined;
    const { returnedFrom } = this;
    this.#arrive({ state: to }, returns);
    if (!afresh) return;
    [this.state, this.baseline, this.returnedFrom] = [undefined, undefined, returnedFrom];
    this.restarts++;
    this.#taken.clear();
    this.behind = [];
  }

  /** A look-up does not go back, since nothing follows it. */
  #arrive(place: Place, returns = false): void {
    const call = returns ? this.calls.pop() : undefined;
    const { state, chosen, cameBy } = call && call.routine !== 'look-up' ? call.from : place;
    [this.state, this.chosen, this.cameBy] = [state, chosen, cameBy];
    [this.returnedFrom, this.stuck] = [call?.routine, undefined];
  }

  #record(event: RunEventOf<'committing' | 'step'>, status: StepRecord['status'], evidence: Hash): void {
    const { step, visit, summary, commits } = event;
    const index = this.steps.findLastIndex((other) => other.step === step && other.visit === visit);
    const [earlier] = index < 0 ? [] : this.steps.splice(index, 1);
    const shown = event.kind === 'step' ? event.frames : {};
    const frames = { before: earlier?.frames.before ?? shown.before, after: shown.after };
    this.steps.push({ step, visit, summary, commits, status, evidence, frames });
  }
}
