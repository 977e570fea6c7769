import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Sitting } from './sitting.ts';

/** Nothing where a secret may show, or when the desktop gives no picture, on which no score depends. */
export async function captureScreen(sitting: Sitting): Promise<Hash | undefined> {
  const { records } = sitting.lab;
  const { player } = sitting.spec;
  const parameters = player.kind === 'run' ? (await records.pack(player.revision)).parameters : {};
  if (Object.values(parameters).some(({ type }) => type === 'secret')) return undefined;
  const capture = async () => (await (await sitting.ground()).agent()).call('capture', {});
  const picture = await capture().catch(() => undefined);
  return picture && records.store.put(picture.png);
}
