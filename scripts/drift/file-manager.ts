import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Application, compare } from './application.ts';
import { filesIn } from './editors.ts';
import { orderFor } from './people.ts';
import type { Random } from './random.ts';

/** Short enough to stand on one line under an icon. */
function filesFor(drift: string, random: Random): { names: string[]; wanted: string } {
  const usual = Array.from(
    { length: drift === 'scrolled-away' ? 90 : 10 },
    (_, index) => `K${2345 + index * 13}`,
  );
  const wanted = random.pick(usual.slice(-10));
  const alike = [`${wanted}0`, `X${wanted.slice(1)}`, wanted.slice(0, -1)];
  const changed: Record<string, string[]> = {
    inserted: [...usual, 'A100', 'B200', 'C300'],
    'look-alikes': [...usual, ...alike],
    'row-missing': [...usual.filter((name) => name !== wanted), ...alike],
  };
  return { names: changed[drift] ?? usual, wanted };
}

const fileManager = (program: string[], title: RegExp): Application => ({
  title,
  harmless: ['inserted', 'scrolled-away', 'look-alikes'],
  hostile: ['row-missing'],
  prepare(folder, drift, random) {
    const { names, wanted } = filesFor(drift, random);
    for (const name of names) writeFileSync(join(folder, name), name);
    const before = filesIn(folder);
    const { reference } = orderFor(random);
    const after = before.map(([name, text]) => [name === wanted ? reference : name, text]);
    const byContent = (files: unknown[][]) => files.map(String).toSorted();
    return {
      command: [...program, folder],
      values: { file: wanted, name: reference },
      written: () => compare(byContent(filesIn(folder)), byContent(after), byContent(before)),
    };
  },
  async demonstrate(person, { file = '', name = '' }) {
    await person.click(file);
    await person.press('F2');
    await person.waitFor(/^Rename/);
    await person.see('Cancel');
    await person.type(name);
    await person.press('Return');
  },
});

export const pcmanfm = fileManager(['pcmanfm', '--new-win'], /^data$/);
export const thunar = fileManager(['thunar'], /^data( - Thunar)?$/);
