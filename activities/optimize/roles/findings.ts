import type { Finding, WrittenFinding } from '../../../artifacts-schema/optimize/findings.ts';
import type { TaskCard } from '../../../artifacts-schema/optimize/splits.ts';
import { categoryOf, isEnding } from '../evidence/categories.ts';
import { isQuotedFrom } from '../evidence/quotes.ts';
import { hasChanged, type RunEvidence, type SeenStep, thresholds } from '../evidence/run-evidence.ts';

export type Case = { card: TaskCard; runs: { score: number; evidence: RunEvidence }[] };

export const cardText = ({
  card,
  runs,
}: Pick<Case, 'card'> & { runs: { evidence: RunEvidence }[] }): string =>
  [
    `Instruction: ${card.instruction ?? runs[0]?.evidence.instruction ?? '(not recorded)'}`,
    ...(card.apps.length > 0 ? [`Applications: ${card.apps.join(', ')}`] : []),
    ...(card.setup.length > 0 ? [`Set-up steps: ${card.setup.join(', ')}`] : []),
    card.feasible ? 'It can be done.' : 'It cannot be done, and the right ending is to say so.',
  ].join('\n');

function pixelsRefute({ outcome }: WrittenFinding, step: SeenStep): boolean {
  if (step.screen === undefined || isEnding(step.kind) || step.kind === 'code_agent') return false;
  if (outcome === 'no_change') return hasChanged(step);
  return outcome === 'changed_not_committed' && step.screen < thresholds.negligible && !step.local;
}

/** What follows the decisive step is its consequence, and so is no evidence of its cause. */
function quotable(failure: Case, { run, decisiveStep }: WrittenFinding): string[] {
  const stepsOf = ({ score, evidence }: Case['runs'][number], index: number) => {
    const count = score > 0 ? evidence.steps.length : index + 1 === run ? decisiveStep : 0;
    return Array.from({ length: count }, (_, step) => evidence.stepText(step + 1));
  };
  return [cardText(failure), ...failure.runs.flatMap(stepsOf)];
}

/** The finding as far as the runs bear it out, or why it cannot stand. */
export function checked(failure: Case, written: WrittenFinding): Finding | string {
  const { run, decisiveStep, contrast, outcome } = written;
  const fault = (why: string) => `The finding on run ${run}, step ${decisiveStep}: ${why}.`;
  const failed = failure.runs[run - 1];
  if (failed?.score !== 0) return fault('that is not a run that scored 0');
  const step = failed.evidence.steps[decisiveStep - 1];
  if (!step) return fault('the run has no such step');
  if ([written.did, written.machine, written.mechanism].some((text) => text.trim() === ''))
    return fault('"did", "machine" and "mechanism" must be filled');
  const places = quotable(failure, written);
  const quotes = written.quotes.filter((quote) => places.some((shown) => isQuotedFrom(quote, shown)));
  if (!quotes.some((quote) => isQuotedFrom(quote, failed.evidence.stepText(decisiveStep))))
    return fault('no quote is from that step');
  if (pixelsRefute(written, step)) return fault(`the measured change of the screen refutes "${outcome}"`);
  const better = contrast && failure.runs[contrast.run - 1];
  return {
    ...written,
    quotes,
    contrast: better && better.score > 0 && better.evidence.steps[contrast.step - 1] ? contrast : undefined,
    task: failure.card.task,
    action: step.kind,
    category: categoryOf(step.kind, outcome, failure.card.feasible),
  };
}
