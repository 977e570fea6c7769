import type { Scope } from '../../artifacts-schema/comparison/values.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';

/** One verifier with one run's values. Either method throws when it cannot look. */
export interface Probe {
  /** Names what it looks at, in messages. */
  subject: string;
  /** Notes the state before a run, as JSON that holds no content and no secret. */
  note(): unknown;
  /** Looks once, and compares with what `note` gave. */
  judge(noted: unknown): Finding | Promise<Finding>;
  /** Gives a finding when no look could confirm the run, so that there is no point in waiting. */
  foregone?(noted: unknown): Finding | undefined;
}

export type ProbeScope = Scope & { signal: AbortSignal };
