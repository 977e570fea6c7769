import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { folderWith, run, teach, verdictOf, write } from './support.ts';

// LibreOffice 7.4 wrote these.
const document = (name) => readFileSync(new URL(`documents/${name}`, import.meta.url));

test.each(['odt', 'docx'])('reads the text of a %s file across its formatting', async (extension) => {
  const folder = folderWith();
  const save = ({ name }) => write(folder, `${name}.${extension}`, document(`letter.${extension}`));
  const { verifiers } = await teach(folder, { name: 'first', who: 'Phil & Co', amount: '12.50' }, save);
  expect(verifiers[0].files[0].holds).toBe('Reminder\nDear ${who},\nDue:\t${amount}   by Friday\nThank you');
  expect(await verdictOf(verifiers, { name: 'second', who: 'Phil & Co', amount: '12.5' }, save)).toBe(
    'confirmed',
  );
  expect(await verdictOf(verifiers, { name: 'third', who: 'Phil', amount: '12.50' }, save)).toBe('refuted');
  const cutShort = () => write(folder, `cut.${extension}`, document(`letter.${extension}`).subarray(0, 2000));
  expect(await verdictOf(verifiers, { name: 'cut', who: 'Phil & Co', amount: '12.50' }, cutShort)).toBe(
    'indeterminate',
  );
});

test.each(['ods', 'xlsx'])('sees the row that a %s file gained', async (extension) => {
  const [name, before] = [`book.${extension}`, document(`invoices-before.${extension}`)];
  const folder = folderWith({ [name]: before });
  const save = () => write(folder, name, document(`invoices.${extension}`));
  const values = { who: 'Phil', amount: '7.5', due: '04/03/2027', discount: '5%' };
  const { verifiers, notes } = await teach(folder, values, save);
  expect(notes).not.toContain('No verifier');
  expect((await run(verifiers, values, () => write(folder, name, before))).reason).toContain('lost 1 of the');
  expect((await run(verifiers, { ...values, amount: '7.51' }, save)).reason).toContain(
    'C is "7.5" instead of "7.51"',
  );
  write(folder, name, before);
  expect(await verdictOf(verifiers, values, save)).toBe('confirmed');
});
