import type { Hash } from '../artifact.ts';
import type { Campaign, FinalReport } from './campaign.ts';
import type { GateName } from './gate.ts';

export type Phase = 'baseline' | 'diagnosis' | 'engineering' | 'evaluation' | 'stopped' | 'test' | 'finished';

/** A pass that is due, with the files for whoever makes it elsewhere. */
export type DuePass = { id: string; harness: Hash; tasks: number; folder?: string };

/** It names no task of Validation's, and none of Test's before the report. */
export type CampaignStatus = Pick<
  Campaign,
  'name' | 'createdAt' | 'baselineHarness' | 'harness' | 'stopped' | 'workflowId' | 'trouble'
> & {
  phase: Phase;
  /** What a person is to do now. */
  next: string;
  gate: GateName;
  round: number;
  rounds: number;
  /** Those of this round that came to rollouts. */
  attemptsUsed: number;
  attempts: number;
  promotions: number;
  rollouts: number;
  /** The current harness's mean of task means, from 0 to 1, once it has been measured. */
  scores?: { search: number; validation: number };
  due: DuePass[];
  /** How far the evaluation that runs them has come. */
  progress?: { done: number; scheduled: number };
  /** Of the four roles. */
  modelCalls: number;
  costUsd?: number;
  /** Where a coding agent is to read its brief. */
  brief?: string;
  test?: { reason: string; openedAt: string };
  report?: FinalReport;
};

export const roundOf = ({ ledger }: Campaign): number =>
  ledger.filter(({ outcome }) => outcome === 'promoted').length + 1;

export const attemptsUsedIn = (campaign: Campaign): number =>
  campaign.ledger.filter(({ round, candidate }) => round === roundOf(campaign) && candidate).length;

export function phaseOf({ test, stopped, baseline, attempt }: Campaign): Phase {
  if (test) return test.report ? 'finished' : 'test';
  if (stopped) return 'stopped';
  if (attempt) return attempt.candidate ? 'evaluation' : 'engineering';
  return baseline ? 'diagnosis' : 'baseline';
}
