import { z } from 'zod';
import { Draft } from '../../../artifacts-schema/optimize/attempt.ts';
import { phaseOf } from '../../../artifacts-schema/optimize/status.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { briefOf, rules, standingOf } from './brief.ts';
import { drop } from './hand-in.ts';
import { ToolCall, toolGuide, Tools } from './tools.ts';

const most = { calls: 12, result: 40_000, transcript: 240_000 };

const EngineerReply = z.object({
  thought: z.string().max(4000),
  calls: z.array(ToolCall).min(1).max(most.calls),
});

/** The latest turns that fit. */
function recent(turns: string[]): string[] {
  let room = most.transcript;
  const dropped = turns.findLastIndex((turn, index) => (room -= turn.length) < 0 && index < turns.length - 1);
  return turns.slice(dropped + 1);
}

async function carryOut(campaign: OpenCampaign, tools: Tools, calls: ToolCall[]): Promise<string[]> {
  const lines: string[] = [];
  for (const call of calls) {
    const outcome = await tools.use(call);
    const result = 'fault' in outcome ? `Failed: ${outcome.fault}` : outcome.said;
    lines.push(`> ${JSON.stringify(call)}\n${result.slice(0, most.result)}`);
    if ('fault' in outcome || phaseOf(campaign.state) !== 'engineering') break;
  }
  return lines;
}

/** One call of the Engineer's model. The draft is stored after each, so a kill loses one turn at most. */
export async function takeTurn(campaign: OpenCampaign): Promise<void> {
  if (phaseOf(campaign.state) !== 'engineering') return;
  const { attempt, settings } = campaign;
  const key = `attempt-${attempt.number}/draft`;
  const { edits = {}, turns = [] } = (await campaign.recall(Draft, key)) ?? {};
  const left = settings.engineer.turns - turns.length;
  if (left <= 0) return drop(campaign, 'Its turns were used up.');
  const tools = new Tools(campaign, await campaign.sources(attempt.base), edits);
  const now = [standingOf(attempt), `Files:\n${tools.list()}`, `Turns left: ${left}.`].join('\n\n');
  const prompt = {
    purpose: 'engineer',
    system: `${rules}\n\n${toolGuide}`,
    stable: [{ text: await briefOf(campaign) }],
    parts: [...recent(turns), now].map((text) => ({ text })),
  };
  const reply = await (await campaign.askerOf('engineer'))(prompt, EngineerReply);
  const lines = reply
    ? [reply.thought, ...(await carryOut(campaign, tools, reply.calls))]
    : ['Your reply was unusable.'];
  await campaign.remember(Draft, key, {
    format: 'reprise.campaign-draft',
    version: 1,
    edits: tools.edits,
    turns: [...turns, [`## Your turn ${turns.length + 1}`, ...lines].join('\n\n')],
  });
}
