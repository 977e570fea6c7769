import type { ReplyOf } from '../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../artifacts-schema/operations/runs.ts';
import { commandsOf, plannedValues, withValues } from '../artifacts-schema/pack-description.ts';
import { shortHash } from '../artifacts-schema/short-hash.ts';
import { quote } from '../artifacts-schema/verifier-description.ts';
import { type Report, table } from './output.ts';
import { packSections, section } from './pack-text.ts';

export function showPlan({ revision, status, pack, values }: ReplyOf<typeof runOperations.planRun>): Report {
  const shown = plannedValues(pack, values);
  const transitions = pack.transitions.map((step) => withValues(step, shown));
  const rows = Object.entries(shown).map(([name, value]) => [name, quote(value)]);
  const sections = [
    `A plan for ${pack.name}, ${status} revision ${shortHash(revision)}. Nothing was touched.`,
    ...section('Values', rows.length > 0 ? [table(rows)] : []),
    ...packSections({ ...pack, transitions, parameters: {}, notes: [] }),
  ];
  const steps = transitions.map(({ id, from, to, summary, window, action, commits }) => ({
    id,
    from,
    to,
    summary,
    window,
    action,
    commits,
  }));
  return {
    json: {
      name: pack.name,
      revision,
      status,
      plan: true,
      values,
      steps,
      verifiers: pack.verifiers,
      commands: commandsOf(pack),
    },
    text: sections.join('\n\n'),
  };
}
