export const exitCodes = {
  verified: 0,
  completed_unverified: 0,
  failed_execution: 1,
  reconciliation_required: 3,
  canceled: 4,
} as const;

export type Outcome = keyof typeof exitCodes;
export const outcomes = Object.keys(exitCodes) as [Outcome, ...Outcome[]];

export const isSuccess = (outcome: Outcome): boolean => exitCodes[outcome] === 0;
