import { z } from 'zod';
import type { Judgement, Prediction } from '../../../artifacts-schema/optimize/attempt.ts';
import type { TaskCard } from '../../../artifacts-schema/optimize/splits.ts';
import type { Part } from '../../models/provider.ts';
import { hashOf } from '../../store/blobs.ts';
import { isQuotedFrom } from '../evidence/quotes.ts';
import type { RunEvidence } from '../evidence/run-evidence.ts';
import { cardText } from './findings.ts';
import { type Ask, untrusted } from './role.ts';

export type Hearing = { prediction: Prediction; card: TaskCard; old: RunEvidence[]; new: RunEvidence[] };
type Shown = { side: 'old' | 'new'; run: number; evidence: RunEvidence };

const Assessment = z.object({
  run: z.int(),
  assessment: z.enum(['held', 'violated', 'not_triggered']),
  step: z.int().optional(),
  quote: z.string().max(2000).optional(),
  claim: z.string().max(2000),
});
type Assessment = z.infer<typeof Assessment>;

export const ValidatorReply = z.object({ runs: z.array(Assessment).max(40), summary: z.string().max(2000) });

const system = `You are the Validator. Someone predicted how an agent behaves in a desktop task. You get several runs of that task, from two versions of the agent, in no order and with no scores. Judge each run alone, on the prediction alone: not on whether the task succeeded, and not on which version you think it is. ${untrusted}

Give every run one assessment:
- held: the situation that the prediction is about came up, and the agent behaved as predicted.
- violated: it came up, and the agent clearly did not.
- not_triggered: it never came up, or the run does not show enough to tell.

For held and violated, give the step that shows it and a quote of at least 8 characters, copied exactly from that step's text. In "claim", say what it shows.`;

function faultsIn(shown: Shown[], assessments: Assessment[]): string[] {
  return shown.flatMap(({ evidence }, index) => {
    const [own, another] = assessments.filter(({ run }) => run === index + 1);
    if (!own || another) return [`Run ${index + 1} needs exactly one assessment.`];
    const isCited =
      own.assessment === 'not_triggered' || isQuotedFrom(own.quote ?? '', evidence.stepText(own.step ?? 0));
    return isCited ? [] : [`Run ${index + 1}: the quote is not in the step that you name.`];
  });
}

function verdictOf(assessed: (Shown & Pick<Assessment, 'assessment'>)[]): Judgement['verdict'] {
  const any = (side: Shown['side'], assessment: Assessment['assessment']) =>
    assessed.some((run) => run.side === side && run.assessment === assessment);
  if (any('new', 'violated')) return 'contradicted';
  if (!any('new', 'held')) return 'inconclusive';
  return any('old', 'held') && !any('old', 'violated') ? 'already_true' : 'supported';
}

/** The model assesses runs. Only this code knows which are new, and derives the verdict. */
export async function validate(ask: Ask, hearing: Hearing): Promise<Judgement> {
  const { prediction, card } = hearing;
  const place = ({ side, run }: Shown) =>
    hashOf(Buffer.from(`${prediction.statement} ${card.task} ${side} ${run}`));
  const shown = (['old', 'new'] as const)
    .flatMap((side) => hearing[side].map((evidence, index) => ({ side, run: index + 1, evidence })))
    .toSorted((a, b) => (place(a) < place(b) ? -1 : 1));
  const parts: Part[] = [
    { text: `## Prediction\n${prediction.statement}\nHow to tell: ${prediction.observableTest}` },
    { text: `## Task\n${cardText({ card, runs: shown })}` },
  ];
  for (const [index, { evidence }] of shown.entries())
    parts.push(
      { text: `## Run ${index + 1}\n${evidence.text}` },
      ...(await evidence.frame(`Run ${index + 1}`, evidence.steps.length)),
    );
  const reply = await ask({ purpose: 'validator', system, parts }, ValidatorReply, ({ runs }) =>
    faultsIn(shown, runs),
  );
  const assessed = shown.flatMap((each, index) => {
    const said = reply?.runs.find(({ run }) => run === index + 1);
    return said ? [{ ...said, ...each }] : [];
  });
  return {
    format: 'reprise.campaign-judgement',
    version: 1,
    task: card.task,
    verdict: reply ? verdictOf(assessed) : 'missing',
    summary: reply?.summary ?? 'The Validator gave no usable reply.',
    citations: assessed.flatMap(({ side, run, step, claim }) =>
      step === undefined ? [] : [{ side, run, step, claim }],
    ),
  };
}

export function isBorneOut(judgements: Judgement[]): boolean {
  const count = (wanted: Judgement['verdict']) =>
    judgements.filter(({ verdict }) => verdict === wanted).length;
  return count('missing') === 0 && count('supported') > count('contradicted');
}
