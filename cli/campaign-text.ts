import type { LedgerEntry } from '../artifacts-schema/optimize/attempt.ts';
import type { Comparison, FinalReport } from '../artifacts-schema/optimize/campaign.ts';
import type { CampaignStatus } from '../artifacts-schema/optimize/status.ts';
import { shortHash } from '../artifacts-schema/short-hash.ts';
import { table } from './output.ts';

const points = (share: number) => (100 * share).toFixed(1);
const signed = (share: number) => `${share > 0 ? '+' : ''}${points(share)}`;

const stopReasons = {
  round_budget: 'its rounds are used up',
  patience: 'no attempt of a round was promoted',
  nothing_to_fix: 'no failure in Search gave a lead',
  operator_stop: 'a person stopped it',
};

function reportText({ test, silentWrong, domains }: FinalReport): string {
  const cell = ({ estimate, interval }: Comparison['final'], write = points) =>
    `${estimate === null ? '' : write(estimate)} (${interval?.map(write).join(' to ') ?? 'no interval'})`;
  const row = ([name, { baseline, final, delta }]: [string, Comparison]) => [
    name,
    String(delta.clusters),
    cell(baseline),
    cell(final),
    cell(delta, signed),
  ];
  const rows = [
    ...Object.entries(domains),
    ...Object.entries({ 'all of Test': test, 'wrongly said done': silentWrong }),
  ];
  return table([
    ['PER CENT, WITH 95% INTERVAL', 'FAMILIES', 'BASELINE', 'FINAL', 'CHANGE'],
    ...rows.map(row),
  ]);
}

export function statusText(status: CampaignStatus): string {
  const { name, phase, stopped, round, rounds, attemptsUsed, attempts, scores, costUsd, report, trouble } =
    status;
  const where = stopped
    ? `The search ended because ${stopReasons[stopped]}`
    : `Round ${round} of ${rounds}, ${attemptsUsed} of ${attempts} attempts used`;
  const cost = costUsd === undefined ? '' : ` ($${costUsd.toFixed(2)})`;
  return [
    `${name}: ${phase}. ${where}.`,
    `Harness: ${status.harness}${scores ? `, at ${points(scores.search)}% in Search and ${points(scores.validation)}% in Validation` : ''}`,
    `Promotions: ${status.promotions}. Rollouts: ${status.rollouts}. Calls of the roles: ${status.modelCalls}${cost}.`,
    ...status.due.flatMap(({ id, tasks, folder }) =>
      folder ? [`Due: ${id}, ${tasks} tasks, in ${folder}`] : [],
    ),
    ...(report ? [`Test was opened: ${status.test?.reason}`, reportText(report)] : []),
    ...(trouble ? [`Trouble: ${trouble}`] : []),
    `Next: ${status.next}`,
  ].join('\n');
}

export const listText = (campaigns: CampaignStatus[]): string =>
  campaigns.length === 0
    ? 'There are no campaigns. Begin one with "reprise optimize init".'
    : table([
        ['NAME', 'PHASE', 'PROMOTIONS', 'HARNESS', 'NEXT'],
        ...campaigns.map(({ name, phase, promotions, harness, next }) => [
          name,
          phase,
          String(promotions),
          shortHash(harness),
          next,
        ]),
      ]);

function entryText({
  number,
  round,
  outcome,
  reason,
  proposal,
  gate,
  behaviour,
  repairs,
  rollouts,
}: LedgerEntry): string {
  return [
    `Attempt ${number}, round ${round}: ${outcome.replace('_', ' ')}. ${reason}`,
    ...(proposal ? [proposal.summary] : []),
    ...repairs.flat().map((fault) => `Sent back: ${fault.split('\n')[0]}`),
    ...(gate
      ? [
          `Search ${signed(gate.searchDelta)}, Validation ${signed(gate.validationDelta)}, in ${rollouts} rollouts.`,
        ]
      : []),
    ...behaviour.map(
      ({ statement, tasks }) =>
        `"${statement}": ${tasks.map(({ verdict }) => verdict.replace('_', ' ')).join(', ')}`,
    ),
  ].join('\n  ');
}

export const ledgerText = (ledger: LedgerEntry[]): string =>
  ledger.map(entryText).join('\n') || 'No attempt has ended yet.';
