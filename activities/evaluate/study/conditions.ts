import type { Evidence } from '../../../artifacts-schema/agent.ts';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Condition } from '../../../artifacts-schema/study/manifest.ts';
import type { ConditionEntry, Mode } from '../../../artifacts-schema/study/spec.ts';

/** `index` is its place in the file. */
export type PlannedCondition = Condition & { role: string; entry: ConditionEntry; index: number };

/** Trace2Task's files say what kind of pack a condition wants only in the name of its role. */
export function conditionOf(entry: ConditionEntry, index: number): PlannedCondition {
  const { id, runtime_mode, purpose, taskpack_role: role = id } = entry;
  const mode = runtime_mode === 'trace' && role.startsWith('mismatched') ? 'mismatched_trace' : runtime_mode;
  const snapshot = entry.snapshot ?? (/^auto(matic)?([_-]|$)/.test(role) ? 'automatic' : 'reviewed');
  const feedbackRevision = entry.feedback_revision ?? Number(/[1-9]\d?$/.exec(role)?.[0] ?? 1);
  return {
    ...{ id, mode, purpose, role, entry, index },
    snapshot: mode === 'compiled' ? snapshot : undefined,
    feedbackRevision: mode === 'feedback' ? feedbackRevision : undefined,
  };
}

export const appliesTo = (
  { entry: { include_task_tags: wanted = [] } }: PlannedCondition,
  tags: string[] = [],
): boolean => wanted.length === 0 || wanted.some((tag) => tags.includes(tag));

export const needsPack = ({ mode, entry }: PlannedCondition): boolean =>
  mode === 'external' ? entry.demonstration === true : mode !== 'baseline';

/** It is shown the recording, and nothing that was made of it. */
export const isRaw = (mode: Mode): boolean =>
  mode === 'trace' || mode === 'mismatched_trace' || mode === 'external';

export type Available = { trace?: Hash; revision?: Hash; narration?: Hash };

/** The one place that decides what a condition's model is shown. Nothing else about its run differs. */
export function evidenceFor(mode: Mode, { trace, revision: pack, narration }: Available): Evidence {
  if (isRaw(mode)) return { trace };
  if (mode === 'compiled') return { pack };
  if (mode === 'narrated_compiled') return { pack, narration };
  return mode === 'feedback' ? { pack, narration, guidance: pack } : {};
}
