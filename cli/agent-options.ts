import { type Command, InvalidArgumentError } from 'commander';
import type { AgentChoice } from '../artifacts-schema/agent.ts';
import { positiveInteger } from './options.ts';

export type AgentOptions = Partial<
  Record<'model' | 'effort' | 'harness' | `${'recovery' | 'strong'}${'Model' | 'Effort'}`, string> &
    Record<`max${'Calls' | 'Actions' | 'Spend'}`, number>
>;

export function dollars(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give US dollars, such as 0.50.');
  return Number(text);
}

export const withAgentOptions = (command: Command): Command =>
  command
    .option('--model <provider/name>', 'the model for goals, and for recovery when a guard fails')
    .option('--effort <effort>', 'how hard that model thinks')
    .option('--recovery-model <provider/name>', 'another model for recovery')
    .option('--recovery-effort <effort>', 'how hard that model thinks')
    .option('--strong-model <provider/name>', 'the model that takes over when those fail')
    .option('--strong-effort <effort>', 'how hard that model thinks')
    .option('--harness <hash>', 'a stored harness, such as one that a campaign promoted')
    .option(
      '--max-calls <count>',
      'the most model calls in all; a run or row has 20 by default',
      positiveInteger,
    )
    .option(
      '--max-actions <count>',
      'the most planned actions in all; a run or row has 60 by default',
      positiveInteger,
    )
    .option('--max-spend <dollars>', 'make no call once this is spent', dollars);

export const agentChoiceFrom = (options: AgentOptions): AgentChoice => ({
  run: { model: options.model, effort: options.effort },
  recovery: { model: options.recoveryModel, effort: options.recoveryEffort },
  strong: { model: options.strongModel, effort: options.strongEffort },
  harness: options.harness,
  limits: { calls: options.maxCalls, actions: options.maxActions, spendUsd: options.maxSpend },
});
