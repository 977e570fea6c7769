import type { Plan, PlannedStep } from '../../artifacts-schema/agent.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { ModelCall } from '../../artifacts-schema/model.ts';
import type { RunEvent, RunEventOf } from '../../artifacts-schema/run.ts';

/** What went wrong. `step` is absent when no way out of a state fitted. */
export type Trouble = { step?: string; reason: string };

/** One time that a model was asked. `taken` counts the steps of its plan that are done. */
export type Consultation = RunEventOf<'consulted'> & { trouble?: Trouble; taken: number; setback?: string };

/** The part of a run's standing that models account for. It has no say in a run that names none. */
export class Agency {
  enabled = false;
  /** Set until the pack takes over again. */
  trouble?: Trouble;
  readonly calls: ModelCall[] = [];
  readonly approvals = new Set<Hash>();
  /** In stretches, each of which ends when the pack gets further. The last is in hand. */
  readonly episodes: Consultation[][] = [[]];
  #current?: Consultation;

  get turns(): Consultation[] {
    return this.episodes.at(-1) ?? [];
  }

  /** The plan that is being carried out. */
  get plan(): Plan | undefined {
    return this.#current?.plan;
  }

  get due(): PlannedStep | undefined {
    return this.plan?.steps[this.#current?.taken ?? 0];
  }

  get stepsTaken(): PlannedStep[] {
    return this.episodes.flat().flatMap(({ plan, taken }) => plan?.steps.slice(0, taken) ?? []);
  }

  /** Says whether the step leaves the run where it stands. */
  absorbs({ step, verdict }: RunEventOf<'step'>, recoverable: boolean): boolean {
    const current = this.#current;
    const planned = this.due?.step.id === step ? this.due : undefined;
    if (verdict.status === 'halted' && recoverable) {
      if (planned && current) current.setback = `${planned.description}: ${verdict.reason}`;
      else this.trouble = { step, reason: verdict.reason };
      this.#current = undefined;
      return true;
    }
    if (verdict.status !== 'done') return false;
    if (planned && current) current.taken++;
    if (planned && !planned.retargets) return true;
    this.#endEpisode();
    return false;
  }

  note(event: RunEvent): void {
    if (event.kind === 'stalled') this.trouble = { reason: event.reason };
    else if (event.kind === 'approved') this.approvals.add(event.approval);
    else if (event.kind === 'handed back') this.trouble = this.#current = undefined;
    else if (event.kind === 'moved' || event.kind === 'called') this.#endEpisode();
    else if (event.kind === 'consulted') {
      this.calls.push(...event.calls);
      this.turns.push((this.#current = { ...event, trouble: this.trouble, taken: 0 }));
    }
  }

  #endEpisode(): void {
    this.trouble = this.#current = undefined;
    if (this.turns.length > 0) this.episodes.push([]);
  }
}
