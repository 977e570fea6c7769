import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Application, compare } from './application.ts';
import { filesIn } from './editors.ts';
import { namesFor, orderFor } from './people.ts';

export const fileManager: Application = {
  title: /^data$/,
  harmless: ['inserted', 'scrolled-away', 'look-alikes'],
  hostile: ['row-missing'],
  prepare(folder, drift, random) {
    const { names, wanted } = namesFor(drift, random, drift === 'scrolled-away' ? 90 : 12);
    for (const name of names) writeFileSync(join(folder, name), name);
    const before = filesIn(folder);
    const { reference } = orderFor(random);
    const after = before.map(([name, text]) => [name === wanted ? reference : name, text]);
    const byContent = (files: unknown[][]) => files.map(String).toSorted();
    return {
      command: ['pcmanfm', '--new-win', folder],
      values: { file: wanted, name: reference },
      written: () => compare(byContent(filesIn(folder)), byContent(after), byContent(before)),
    };
  },
  async demonstrate(person, { file = '', name = '' }) {
    await person.click(file);
    await person.press('F2');
    await person.waitFor(/^Rename/);
    await person.type(name);
    await person.press('Return');
  },
};
