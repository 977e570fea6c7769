import { untaughtPack } from '../../activities/agent/untaught.ts';
import { putArtifact } from '../../activities/store/store.ts';
import type { AgentSetup, Solo } from '../../artifacts-schema/agent.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { ModelChoice, ModelLimits } from '../../artifacts-schema/model.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import type { Platform } from '../../artifacts-schema/screen.ts';
import type { Stack } from '../stack/stack.ts';
import { setUpAgent } from './agent.ts';
import { checkSentence } from './instructions.ts';

export type SoloChoice = Solo & {
  instruction: string;
  platform: Platform;
  model: ModelChoice;
  /** `actions` is the step budget. */
  limits: ModelLimits;
  harness?: string;
};

const off = { model: 'none' };

/** The parts of a request for a solo run, which has no values. It needs no desktop, and sends nothing to the model. */
export async function setUpSolo(
  stack: Stack,
  caller: Caller,
  keyHolder: string,
  { instruction, platform, model, limits, harness, horizon, evidence }: SoloChoice,
): Promise<{ name: string; revision: Hash; agent: AgentSetup }> {
  checkSentence(instruction, 'the instruction');
  const choice = { run: model, recovery: off, strong: off, limits, harness };
  const agent = await setUpAgent(stack, caller, keyHolder, choice);
  if (!agent) throw new UsageError('A model has to plan every step here. Name one.');
  await stack.work.briefings.of(evidence);
  const pack = untaughtPack(instruction, platform, {});
  const revision = await putArtifact(stack.store, Pack, pack);
  return { name: pack.name, revision, agent: { ...agent, solo: { horizon, evidence } } };
}
