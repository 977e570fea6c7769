import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Script } from '../../../tests/optimize/stand-in.ts';

const root = join(import.meta.dirname, '../../..');
const families = { search: 'save-note', validation: 'create-folder', test: 'replace-text' };
const variants = ['E1', 'E2', 'E3', 'E4', 'D0'];

const windows = '...situation.windows';
/** To save tokens, it leaves a dialog out once something has been typed into it. So the model takes it for closed. */
const weakness = `${windows}
      .filter(({ kind, title }) => kind !== 'dialog' || !situation.turns.some(({ did }) => did.some((action) => action.startsWith('Type') && action.includes(title))))`;

export const script: Script = {
  card: 'CARD.md',
  confirmation: /action: Press (Enter|Return)/,
  edits: [
    {
      summary: 'Remember one more turn.',
      tries: [
        ['context.ts', 'turns: 4,', `turns: 5 /* for ${families.search}-E1 */,`],
        ['context.ts', ` /* for ${families.search}-E1 */`, ''],
      ],
    },
    {
      summary: 'Stop after the first plan.',
      tries: [['index.ts', 'sightings >= mostSightings', 'turns.length > 0']],
    },
    { summary: 'Tell the model of every dialog that is open.', tries: [['context.ts', weakness, windows]] },
  ],
};

/** The shipped harness with that weakness, and one local family in each split. Gives the settings' file. */
export async function writePlantedCampaign(
  folder: string,
  size: { variants: number; repeats: number },
): Promise<string> {
  const [harness, file] = [join(folder, 'harness'), join(folder, 'optimize.yaml')];
  await cp(join(root, 'activities/agent/harness'), harness, { recursive: true });
  const context = await readFile(join(harness, 'context.ts'), 'utf8');
  await writeFile(join(harness, 'context.ts'), context.replace(windows, weakness));
  await mkdir(join(folder, 'splits'));
  for (const [split, family] of Object.entries(families)) {
    const suite = { [family]: variants.slice(0, size.variants).map((variant) => `${family}-${variant}`) };
    await writeFile(join(folder, 'splits', `${split}.json`), JSON.stringify(suite));
  }
  const settings = {
    ...{ examples: join(root, 'studies/families'), splits: 'splits', harness: { root: 'harness' } },
    ...{
      repeats: size.repeats,
      rounds: 1,
      models: { default: 'openai/roles' },
      rollout: { model: 'openai/agent' },
    },
  };
  await writeFile(file, stringify(settings));
  return file;
}
