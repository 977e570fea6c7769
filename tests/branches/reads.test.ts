import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startInvoicing } from './invoice.ts';

let room, form, run, teachWithReads;

beforeAll(async () => {
  ({ room, form, run, teachWithReads } = await startInvoicing());
  await teachWithReads();
}, 120_000);
afterAll(() => room.stop());

test('a read waits for the answer to what was typed, and takes neither the last one nor a blank', async () => {
  form.drift('slow');
  expect((await run('invoice', { part: 'Washer', count: 2 })).outputs).toMatchObject({ price: '6.50' });
  form.drift('slow', 'blanks-price');
  expect((await run('invoice', { part: 'Nut', count: 3 })).outputs).toMatchObject({ price: '3.50' });
}, 90_000);
