import { once } from 'node:events';
import { updateNamed } from '../../activities/store/named.ts';
import { DesktopOffer } from '../../artifacts-schema/desktop-record.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller, offerOperations } from '../../artifacts-schema/operations/stack.ts';
import { findOffer, storeNameOfOffer, workerNamedBy } from '../desktops/offers.ts';
import type { OpenDesktop } from '../desktops/registry.ts';
import type { Stack } from '../stack/stack.ts';

async function offerOf({ id, taskQueue, agent }: OpenDesktop): Promise<DesktopOffer> {
  const { call, hello } = await agent();
  const monitors = await call('monitors', {});
  return { format: 'reprise.desktop-offer', version: 1, id, taskQueue, platform: hello.platform, monitors };
}

/** Where to send work for a target, whether this worker drives it or another machine's does. */
export async function findDesktop(
  { store, desktops }: Stack,
  caller: Caller,
  target: string,
): Promise<DesktopOffer> {
  const worker = workerNamedBy(target);
  return worker === undefined ? offerOf(await desktops.open(target, caller)) : findOffer(store, worker);
}

export const offerService = (
  { store, desktops }: Stack,
  caller: Caller,
): Handlers<typeof offerOperations> => ({
  async offer({ target, name, replace }, { signal, emit }) {
    const desktop = await desktops.open(target, caller);
    const offer = await offerOf(desktop);
    const isOurs = (current?: DesktopOffer) => current?.taskQueue === offer.taskQueue;
    await updateNamed(store, DesktopOffer, storeNameOfOffer(name), (current) => {
      if (!current || isOurs(current) || replace) return offer;
      throw new UsageError(
        `Another desktop is offered as "${name}". Choose another --name, or add --replace if that one has gone.`,
      );
    });
    desktop.host = caller;
    emit({ desktop: offer.id });
    if (!signal.aborted) await once(signal, 'abort');
    desktop.host = undefined;
    await updateNamed(store, DesktopOffer, storeNameOfOffer(name), (current) =>
      isOurs(current) ? undefined : current,
    );
    return {};
  },
});
