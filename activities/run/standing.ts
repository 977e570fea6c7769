import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { AuditHead } from '../../artifacts-schema/audit.ts';
import type { StepRecord } from '../../artifacts-schema/receipt.ts';
import type { RunEvent, RunEventOf, Wait } from '../../artifacts-schema/run.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import type { Judgement } from '../../artifacts-schema/verdict.ts';

/** Where a run stands, as its log tells it. */
export class Standing {
  values: Values = {};
  /** What read steps have found. */
  readonly outputs: Values = {};
  execution?: string;
  startedAt?: string;
  baseline?: Hash;
  /** Where the last finished step led. */
  state?: string;
  chosen?: string;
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

  nextVisitTo(step: string): number {
    return (this.#finished.get(step) ?? 0) + 1;
  }

  /** The commit that may or may not have happened. */
  get doubt(): StepRecord | undefined {
    const last = this.steps.at(-1);
    return last?.status === 'unknown' ? last : undefined;
  }

  note(event: RunEvent, entry: Hash): void {
    this.wait = event.kind === 'waiting' ? event.wait : undefined;
    if (['begun', 'chosen', 'step'].includes(event.kind)) this.faults = [];
    if (event.kind === 'claimed') [this.execution, this.startedAt] = [event.execution, event.startedAt];
    else if (event.kind === 'begun') this.baseline = event.baseline;
    else if (event.kind === 'chosen') this.chosen = event.step;
    else if (event.kind === 'committing') this.#record(event, 'unknown', entry);
    else if (event.kind === 'step') this.#noteStep(event, entry);
    else if (event.kind === 'fault') this.faults.push(event.message);
    else if (event.kind === 'ended') this.ended ??= event;
    else if (event.kind === 'judged') this.judgement = event.judgement;
    else if (event.kind === 'closed') this.receipt = event.receipt;
  }

  #noteStep(event: RunEventOf<'step'>, entry: Hash): void {
    const { verdict, commits, report } = event;
    const cutShort = verdict.status === 'interrupted' && commits && report.sent;
    this.#record(event, cutShort ? 'unknown' : verdict.status, entry);
    this.audit = event.audit;
    if (verdict.status === 'halted' || verdict.status === 'unknown') this.stuck = verdict;
    if (verdict.status !== 'done') return;
    this.#finished.set(event.step, event.visit);
    Object.assign(this.outputs, report.read);
    this.state = event.to;
    this.chosen = undefined;
  }

  #record(event: RunEventOf<'committing' | 'step'>, status: StepRecord['status'], evidence: Hash): void {
    const { step, visit, summary, commits } = event;
    const last = this.steps.at(-1);
    const earlier = last?.step === step && last.visit === visit ? this.steps.pop() : undefined;
    const shown = event.kind === 'step' ? event.frames : {};
    const frames = { before: earlier?.frames.before ?? shown.before, after: shown.after };
    this.steps.push({ step, visit, summary, commits, status, evidence, frames });
  }
}
