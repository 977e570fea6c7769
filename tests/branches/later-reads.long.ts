import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { line, startInvoicing } from './invoice.ts';

let room, form, addLine, run, teach, teachWithReads;
const lastInvoice = () => String(form.rows('invoice').at(-1)[0]);

beforeAll(async () => {
  ({ room, form, addLine, run, teach, teachWithReads } = await startInvoicing());
  await teachWithReads();
}, 120_000);
afterAll(() => room.stop());

const finishAfterQuestion = () =>
  teach('invoice', ['--as', 'success'], {}, async () => {
    await addLine(line);
    await form.click('Save');
    await form.click('Yes');
    await form.logged(/answer Yes\nsave/);
  });

test("a way that ends in success by itself takes the task's reads, which nobody showed it again", async () => {
  form.drift('rush');
  await finishAfterQuestion();
  const result = await run('invoice', { part: 'Hinge', count: 5 });
  expect(result).toMatchObject({ code: 0, written: [['Hinge', 5, '']] });
  expect(result.outputs).toEqual({ price: '5.50', receipt: lastInvoice() });
}, 90_000);

test('one that shows no new receipt says so, and an answer that rightly repeats is taken', async () => {
  form.drift('held');
  form.takeLog();
  const { notes } = await finishAfterQuestion();
  expect(notes).toContainEqual(expect.stringContaining('does not read receipt'));
  const result = await run('invoice', { part: 'Clip', count: 6 });
  expect(result).toMatchObject({ code: 0, reason: expect.stringContaining('It did not read receipt.') });
  expect(result.outputs).toEqual({ price: '4.50' });
}, 90_000);
