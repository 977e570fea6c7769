import { z } from 'zod';
import { type Analysis, WrittenFinding } from '../../../artifacts-schema/optimize/findings.ts';
import type { Part } from '../../models/provider.ts';
import { keyframesOf } from '../evidence/run-evidence.ts';
import { cardText, type Case, checked } from './findings.ts';
import { type Ask, onlyOnce, untrusted } from './role.ts';

const most = { requests: 2, framesRequested: 6, closeUps: 3, framesShown: 30 };

export const AnalystReply = z.object({
  moreFrames: z.array(z.object({ run: z.int(), afterStep: z.int() })).max(most.framesRequested),
  findings: z.array(WrittenFinding).max(20),
});
type AnalystReply = z.infer<typeof AnalystReply>;

const system = `You are the Evidence Analyst. A model did one desktop task several times inside a harness, and some runs scored 0. Say why, from what the runs show. You see neither the harness's source nor the evaluator. ${untrusted}

Give one finding for each run that scored 0, or none if the evidence does not show a cause.
- decisiveStep: the earliest error that was never repaired. Running out of steps is not a cause.
- outcome: what the machine did at that step. no_change; landed_off_target; wrong_window; unintended_dialog; changed_not_committed (changed on screen, but not saved or applied); changed_wrong_content; error_reported; changed_as_intended (it worked, but was the wrong thing to do); exogenous_block (a captcha, an outage); unknown. For a step that ends the run, give the state that it left things in.
- noticed: what the agent did about it.
- did: what the agent did. machine: what the screen then showed. mechanism: why that lost the task, in words that would fit other tasks.
- counterfactual: what other behaviour would have saved the run, if you can tell.
- contrast: a run that scored, and its step that did it differently, if there is one.
- quotes: at least 8 characters each, copied exactly. One must come from the decisive step's own text. Others may come from the task, from earlier steps of that run, or from a run that scored. Code checks them, and drops a finding that they do not support.

Each step shows the measured share of the screen that it changed. Under 2% of the screen and under 5% near the click counts as no change, though a small edit of text can be less.

To see up to ${most.framesRequested} other frames before you answer, list them in moreFrames and give no findings. Step 0 is the start. You may do that ${most.requests} times.`;

async function evidenceParts(failure: Case): Promise<Part[]> {
  const parts: Part[] = [{ text: `## Task\n${cardText(failure)}` }];
  const failed = failure.runs.findIndex(({ score }) => score === 0);
  const room = Math.max(2, Math.floor(most.framesShown / failure.runs.length));
  for (const [index, { score, evidence }] of failure.runs.entries()) {
    const [label, { steps, firstFrame }] = [`Run ${index + 1}`, evidence];
    parts.push({ text: `## ${label}, which scored ${score}\n${evidence.text}` });
    const frames = score > 0 ? [firstFrame, steps.length] : keyframesOf(steps, firstFrame).slice(-room);
    for (const frame of new Set(frames)) parts.push(...(await evidence.frame(label, frame)));
    if (index === failed) parts.push(...(await evidence.closeUps(label, most.closeUps)));
  }
  return parts;
}

async function converse(ask: Ask, harnessCard: string, failure: Case): Promise<AnalystReply | undefined> {
  const parts = await evidenceParts(failure);
  const check = onlyOnce(({ findings }: AnalystReply) =>
    findings.map((finding) => checked(failure, finding)).filter((result) => typeof result === 'string'),
  );
  for (let requests = 1; ; requests++) {
    const prompt = { purpose: 'analyst', system, stable: [{ text: harnessCard }], parts };
    const reply = await ask(prompt, AnalystReply, (said) => (said.findings.length > 0 ? check(said) : []));
    if (!reply || reply.findings.length > 0 || reply.moreFrames.length === 0 || requests > most.requests)
      return reply;
    for (const { run, afterStep } of reply.moreFrames)
      parts.push(...((await failure.runs[run - 1]?.evidence.frame(`Run ${run}`, afterStep)) ?? []));
    parts.push({
      text: `Those are all the frames that exist of the ones you asked for. Requests left: ${most.requests - requests}.`,
    });
  }
}

export async function analyze(ask: Ask, harnessCard: string, failure: Case): Promise<Analysis> {
  const reply = await converse(ask, harnessCard, failure);
  const results = (reply?.findings ?? []).map((finding) => checked(failure, finding));
  const findings = results
    .filter((result) => typeof result !== 'string')
    .filter(({ run }, index, all) => all.findIndex((other) => other.run === run) === index);
  const foundNothing = reply && results.length === 0;
  return {
    format: 'reprise.campaign-analysis',
    version: 1,
    task: failure.card.task,
    stratum: failure.runs.some(({ score }) => score > 0) ? 'flip' : 'never_positive',
    status: findings.length > 0 ? 'ok' : foundNothing ? 'no_attributable_failure' : 'dropout',
    findings,
    dropped: results.filter((result) => typeof result === 'string'),
  };
}
