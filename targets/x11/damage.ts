import type { Undo } from '../desktop.ts';
import type { Connection } from './connection.ts';

const onceUntilRepaired = 3;

/** One event stands for all the drawing since the last, so a busy screen cannot flood us. */
export async function watchDamage(x: Connection): Promise<(listener: () => void) => Undo> {
  const damage = await x.extension('damage');
  const id = x.client.AllocID();
  const listeners = new Set<() => void>();
  damage.Create(id, x.root, onceUntilRepaired);
  x.onEvent(({ code }) => {
    if (code !== damage.firstEvent || listeners.size === 0) return;
    damage.Subtract(id, 0, 0);
    for (const listener of listeners) listener();
  });
  return (listener) => {
    const own = () => listener();
    if (listeners.size === 0) damage.Subtract(id, 0, 0);
    listeners.add(own);
    return () => listeners.delete(own);
  };
}
