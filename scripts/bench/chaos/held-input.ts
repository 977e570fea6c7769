import { Connection } from '../../../targets/x11/connection.ts';
import { keycodesDown } from '../../../targets/x11/keyboard.ts';
import type { EntryBatch } from '../../stage/entry-batch.ts';
import { sandboxOf } from './faults.ts';

const buttonBits = 0x1f00;

/** Asks the X server itself whether a key or a button is down. */
export async function watchHeldInput(batch: EntryBatch) {
  const x = await Connection.open({ ...(await sandboxOf(batch))?.env });
  const isHeld = async () =>
    (await keycodesDown(x)).length > 0 || ((await x.ask('QueryPointer', x.root)).keyMask & buttonBits) !== 0;
  return {
    /** Looks without a pause, since a key is down for about a millisecond. */
    async becomes(held: boolean, withinMs: number): Promise<boolean> {
      for (const deadline = Date.now() + withinMs; Date.now() < deadline;)
        if ((await isHeld()) === held) return true;
      return (await isHeld()) === held;
    },
    close: () => x.close(),
  };
}
