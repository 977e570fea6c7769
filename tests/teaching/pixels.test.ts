import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { filesUnder, flags, startClassroom } from '../support/teaching.ts';

let room, form, pack;
const env = { REPRISE_SECRET_PASSWORD: 'other-pin' };

beforeAll(async () => {
  room = await startClassroom();
  form = room.orderForm('tk');
  await form.open('keeps-values');
  const declared = flags('--param', { customer: 'Ada Byron', reference: 'INV-1001', quantity: 12 });
  pack = await room.teach('order', [...declared, '--watch', form.database], async () => {
    await form.click('Ada Byron');
    await form.click('Reference');
    for (const text of ['INV-1001', '\t', '12', '\t', 'zq7-Wombat']) {
      await room.xdotool('type', text);
      await room.xdotool('sleep', 0.2);
    }
    await form.click('Save');
    await form.logged(/save/);
  });
}, 120_000);
afterAll(() => room.stop());

test('knows a password field by its masked echo, and stores nothing of it', () => {
  expect(pack.parameters.password).toEqual({ type: 'secret' });
  const stored = filesUnder(room.reprise.home).map((path) => readFileSync(path, 'latin1'));
  expect(stored.filter((text) => /Wombat|"text":"W"/.test(text))).toEqual([]);
  expect(stored.some((text) => text.includes('"text":"V"'))).toBe(true);
});

test('finds the entry that a parameter names, and the fields, in a moved window with reordered rows', async () => {
  await form.open('moved', 'reordered', 'keeps-values');
  form.takeLog();
  const result = await room.run('order', { customer: 'Phil Ross', reference: 'PO 88', quantity: 3 }, { env });
  expect(result).toMatchObject({ outcome: 'verified' });
  expect(form.rows().at(-1)).toEqual(['Phil Ross', 'PO 88', 3]);
  expect(form.takeLog()).toEqual(['save other-pin']);
});

test('replaces what the run before left in the fields', async () => {
  const result = await room.run(
    'order',
    { customer: 'Philip Ross', reference: 'B-2', quantity: 40 },
    { env },
  );
  expect(result).toMatchObject({ outcome: 'verified' });
  expect(form.rows().at(-1)).toEqual(['Philip Ross', 'B-2', 40]);
});

test('takes the same customer twice running, whose entry is selected already', async () => {
  const result = await room.run('order', { customer: 'Philip Ross', reference: 'B-3', quantity: 4 }, { env });
  expect(result).toMatchObject({ outcome: 'verified' });
  expect(form.rows().at(-1)).toEqual(['Philip Ross', 'B-3', 4]);
});

test('types into the right field when Tab leads to another than it did', async () => {
  await form.open('swapped');
  const result = await room.run('order', { customer: 'Ada Byron', reference: 'C-3', quantity: 5 }, { env });
  expect(result).toMatchObject({ outcome: 'verified' });
  expect(form.rows().at(-1)).toEqual(['Ada Byron', 'C-3', 5]);
});

test('a click that only selects a fixed entry commits nothing, so a rehearsal goes on to Save', async () => {
  // Left on Save, a pointer that jumps would put out that button's glow only with the click.
  await room.xdotool('mousemove', 0, 0);
  await form.open();
  form.takeLog();
  const { transitions } = await room.teach('fixed', ['--param', 'reference=D-400'], async () => {
    await form.click('Grace Hopper');
    await form.click('Reference');
    await room.xdotool('type', 'D-400');
    await form.click('Save');
    await form.logged(/save/);
  });
  expect(transitions.map(({ commits }) => commits)).toEqual([false, false, false, true]);
  await form.open('reordered');
  const before = form.rows();
  const { reason } = await room.reprise.ok(['run', 'fixed', '--set', 'reference=E-5', '--rehearse']);
  expect([reason, form.rows()]).toEqual([expect.stringContaining('before step step-4'), before]);
  expect(await room.run('fixed', { reference: 'F-6' })).toMatchObject({ code: 0 });
  expect(form.rows()).toEqual([...before, ['Grace Hopper', 'F-6', '']]);
}, 90_000);

test('one that also brings up a message stays a commit', async () => {
  await form.open('assigns');
  const { transitions } = await room.teach('assign', [], async () => {
    await form.click('Grace Hopper');
    await form.click('Save');
  });
  expect(transitions[0].commits).toBe(true);
}, 90_000);
