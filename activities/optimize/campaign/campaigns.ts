import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Caller } from '../../../artifacts-schema/operations/stack.ts';
import { Campaign, CampaignName } from '../../../artifacts-schema/optimize/campaign.ts';
import { getNamed, namesIn, updateNamed } from '../../store/named.ts';
import type { Store } from '../../store/store.ts';

const folder = 'campaigns';
export const campaignName = (name: string): string => `${folder}/${name}`;

/** For a finished part of a larger step, such as one task's analysis, so that it is never paid for twice. */
export const memoName = (name: string, key: string): string => `campaign-work/${name}/${key}`;

/** What the worker keeps the keys of a campaign's models under. */
export const keyHolderOf = campaignName;

export type Change = (
  current: Campaign,
) => Partial<Campaign> | undefined | Promise<Partial<Campaign> | undefined>;

/** The campaigns in a store. */
export class Campaigns {
  readonly store: Store;
  /** By campaign. They hold keys, so a restarted worker has none. */
  readonly callers = new Map<string, Caller>();

  constructor(store: Store) {
    this.store = store;
  }

  async find(name: unknown): Promise<Campaign | undefined> {
    const { data } = CampaignName.safeParse(name);
    return data === undefined ? undefined : getNamed(this.store, Campaign, campaignName(data));
  }

  async read(name: string): Promise<Campaign> {
    const campaign = await this.find(name);
    if (campaign) return campaign;
    throw new UsageError(`There is no campaign "${name}". "reprise optimize status" lists them.`);
  }

  /** Newest first. */
  async all(): Promise<Campaign[]> {
    const all = await Promise.all((await namesIn(this.store, folder)).map((name) => this.read(name)));
    return all.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  /** `change` returns nothing to leave it as it is. */
  change(name: string, change: Change): Promise<Campaign> {
    return updateNamed(this.store, Campaign, campaignName(name), async (found) => {
      const current = found ?? (await this.read(name));
      const changed = await change(current);
      return changed ? { ...current, ...changed } : current;
    });
  }
}
