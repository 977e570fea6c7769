import { getNamed, namesIn } from '../../activities/store/named.ts';
import type { Store } from '../../activities/store/store.ts';
import { DesktopOffer } from '../../artifacts-schema/desktop-record.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';

const folder = 'workers';

export const workerNamedBy = (target: string): string | undefined => /^worker:(.*)$/s.exec(target)?.[1];

export const storeNameOfOffer = (name: string): string => `${folder}/${name}`;

export const offeredNames = (store: Store): Promise<string[]> => namesIn(store, folder);

export async function findOffer(store: Store, name: string): Promise<DesktopOffer> {
  const offer = await getNamed(store, DesktopOffer, storeNameOfOffer(name));
  if (offer) return offer;
  const others = (await offeredNames(store)).join(', ');
  throw new UsageError(
    `There is no worker "${name}". Run "reprise worker" on that machine${others && `, or choose from: ${others}`}.`,
  );
}
