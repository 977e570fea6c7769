import type { Attempt, LedgerEntry } from '../../../artifacts-schema/optimize/attempt.ts';
import type { Campaign } from '../../../artifacts-schema/optimize/campaign.ts';
import type { Store } from '../../store/store.ts';
import { countRollouts } from '../rollouts/results.ts';

type Ending = Pick<LedgerEntry, 'outcome' | 'reason' | 'gate'> & Partial<Pick<LedgerEntry, 'behaviour'>>;

export const passPrefixOf = ({ number }: Attempt): string => `a${number}-`;

/** The change that moves the open attempt, if there is one, to the ledger. */
export async function closed(store: Store, campaign: Campaign, ending: Ending): Promise<Partial<Campaign>> {
  const { attempt, ledger, passes } = campaign;
  if (!attempt) return {};
  const own = Object.keys(passes).filter((id) => id.startsWith(passPrefixOf(attempt)));
  const rollouts = await countRollouts(store, campaign, own);
  const entry = { ...attempt, behaviour: [], ...ending, rollouts, at: new Date().toISOString() };
  return { attempt: undefined, plan: undefined, ledger: [...ledger, entry] };
}

/** An attempt whose rollouts have begun is used up, or aborting would be a way to try until one looks good. */
export function abandoned(store: Store, campaign: Campaign): Promise<Partial<Campaign>> {
  const outcome = campaign.attempt?.candidate ? 'aborted' : 'dropped';
  return closed(store, campaign, { outcome, reason: 'A person aborted it.' });
}
