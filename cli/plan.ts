import type { ReplyOf } from '../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../artifacts-schema/operations/runs.ts';
import { shortHash } from '../artifacts-schema/pack-index.ts';
import type { Step } from '../artifacts-schema/step.ts';
import { fill, namesIn, reference } from '../artifacts-schema/template.ts';
import { quote } from '../artifacts-schema/verifier-description.ts';
import { type Report, table } from './output.ts';
import { commandsOf, packSections, section } from './pack-text.ts';

export function showPlan({ revision, status, pack, values }: ReplyOf<typeof runOperations.planRun>): Report {
  const shown = {
    ...Object.fromEntries(Object.keys(pack.parameters).map((name) => [name, '(secret)'])),
    ...values,
  };
  const filled = ({ action, ...step }: Step): Step => ({
    ...step,
    action:
      action.kind === 'type'
        ? {
            ...action,
            text: fill(action.text, {
              ...Object.fromEntries(namesIn(action.text).map((name) => [name, reference(name)])),
              ...shown,
            }),
          }
        : action,
  });
  const transitions = pack.transitions.map(filled);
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
