import { z } from 'zod';
import { AgentChoice } from './agent.ts';
import { artifact } from './artifact.ts';
import { type EpisodeSpec, Play } from './episode.ts';

/** What an arena's runner asks of the bridge. */
export const BridgeTask = z.strictObject({
  instruction: z.string(),
  /** An `arena://` target. */
  target: z.string(),
  /** The runner's budget. One step is one call of the model. */
  maxSteps: z.int().min(1).max(1000),
});
export type BridgeTask = z.infer<typeof BridgeTask>;

/** How a bridge does every task. With `packs`, a confirmed pack does those that are worded as its instruction is. */
export const BridgePolicy = z.strictObject({
  agent: AgentChoice,
  packs: z.boolean(),
  timeoutSeconds: z.number().positive(),
});
export type BridgePolicy = z.infer<typeof BridgePolicy>;

/** The `response` of the last row of a trajectory, whether their runner writes it or we do. It holds no score. */
export const BridgeReply = artifact('bridge-reply', {
  action: z.enum(['DONE', 'FAIL']),
  ...Play.pick({ claim: true, reason: true, actions: true, modelCalls: true, costUsd: true }).shape,
  pack: z.string().optional(),
  runId: z.string().optional(),
  runMs: z.int().optional(),
});
export type BridgeReply = z.infer<typeof BridgeReply>;

const longestReason = 500;

/** FAIL earns the point of an infeasible task, so only a player that calls it one may say so. */
export function accountOf(
  { player }: Partial<EpisodeSpec>,
  play: Omit<Play, 'trajectory'>,
  runMs?: number,
): BridgeReply {
  const { claim, reason, actions, modelCalls, costUsd, run } = play;
  return {
    ...{ format: 'reprise.bridge-reply', version: 1, action: claim === 'infeasible' ? 'FAIL' : 'DONE' },
    ...{
      claim,
      reason: reason.slice(0, longestReason),
      actions,
      modelCalls,
      costUsd,
      runId: run?.runId,
      runMs,
    },
    pack: player?.kind === 'run' && !player.agent?.solo ? player.name : undefined,
  };
}

/** The private file from which the Python agents learn where the bridge listens. */
export const BridgeAddress = artifact('bridge-address', { url: z.string(), token: z.string() });
export type BridgeAddress = z.infer<typeof BridgeAddress>;
