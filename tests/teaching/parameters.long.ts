import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { flags, startClassroom } from '../support/teaching.ts';

let room;
beforeAll(async () => {
  room = await startClassroom();
});
afterAll(() => room.stop());

const pointAt = async (form, name) =>
  room.xdotool('mousemove', ...(await form.placeOf(name)), 'sleep', 0.3, 'key', 'Pause', 'sleep', 0.5);

test('a date, an optional value, a check box, a choice and a read', async () => {
  const form = room.orderForm('gtk');
  await form.open();
  const declared = flags('--param', { due: '2031-03-24', quantity: 12, express: true, shipping: 'Rail' });
  const pack = await room.teach(
    'typed',
    [...declared, '--optional', 'quantity', '--read', 'number'],
    async () => {
      await form.click('Reference');
      await room.xdotool('type', '24.03.2031\t12');
      await form.click('Express');
      await form.click('Shipping');
      await room.xdotool('key', 'Down');
      await room.xdotool('key', 'Return');
      await form.click('Save');
      await form.logged(/save/);
      await pointAt(form, 'status');
    },
  );
  expect(Object.values(pack.parameters).map(({ type }) => type)).toEqual([
    'date',
    'text',
    'boolean',
    'choice',
  ]);

  const first = await room.run('typed', { due: '2032-01-05', express: 'no', shipping: 'sea' });
  const second = await room.run('typed', {
    due: '2032-11-30',
    quantity: 7,
    express: 'yes',
    shipping: 'Road',
  });
  expect([first, second]).toMatchObject([
    { code: 0, outputs: { number: '2' } },
    { code: 0, outputs: { number: '3' } },
  ]);
  expect(form.rows('reference, quantity, express, shipping').slice(1)).toEqual([
    ['05.01.2032', '', 0, 'Sea'],
    ['30.11.2032', 7, 1, 'Road'],
  ]);

  const refused = await room.run('typed', { due: '01/02/2032', express: 'maybe', shipping: 'Road' });
  expect(refused).toMatchObject({
    code: 2,
    error: { message: expect.stringMatching(/YYYY-MM-DD[^]*true or false/) },
  });
  await form.close();
}, 120_000);

test('a list repeats the demonstrated part for each of its items, and each is verified', async () => {
  const form = room.orderForm('gtk');
  await form.open();
  const demonstrated = [
    { part: 'Bolt', count: '40' },
    { part: 'Washer', count: '55' },
  ];
  await room.teach(
    'lines',
    ['--param', `lines=${JSON.stringify(demonstrated)}`, '--watch', form.database],
    async () => {
      for (const { part, count } of demonstrated) {
        await form.click('Reference');
        await room.xdotool('type', `${part}\t${count}`);
        await form.click('Add line');
      }
      await form.click('Save');
      await form.logged(/save/);
    },
  );

  expect(
    await room.run('lines', {
      lines: '[{"part":"Nut","count":3},{"part":"Nut","count":3},{"part":"Pin","count":9}]',
    }),
  ).toMatchObject({ outcome: 'verified' });
  expect(await room.run('lines', { lines: '[{"part":"Cog","count":1}]' })).toMatchObject({
    outcome: 'verified',
  });
  expect(form.rows('order_id, part, count', 'lines').slice(2)).toEqual([
    [2, 'Nut', 3],
    [2, 'Nut', 3],
    [2, 'Pin', 9],
    [3, 'Cog', 1],
  ]);
  expect(await room.run('lines', { lines: '[{"part":"a\\tb","count":1}]' })).toMatchObject({ code: 2 });

  writeFileSync(join(room.reprise.folder, 'lines.csv'), 'Invoice,Part,Count\n17,Rod,4\n18,Cap,2\n17,Hub,8\n');
  const batch = await room.reprise.ok([
    'batch',
    'lines',
    'lines.csv',
    '--group-by',
    'Invoice',
    '--target',
    'local',
  ]);
  expect(batch).toMatchObject({ counts: { verified: 2 }, rows: { length: 3 } });
  expect(form.rows('order_id, part, count', 'lines').slice(6)).toEqual([
    [4, 'Rod', 4],
    [4, 'Hub', 8],
    [5, 'Cap', 2],
  ]);
  await form.close();
}, 120_000);

test('a check box and a read with no accessibility', async () => {
  const form = room.orderForm('tk');
  await form.open();
  await room.teach('seen', ['--param', 'express=true', '--read', 'number'], async () => {
    await form.click('Express');
    await form.click('Save');
    await form.logged(/save/);
    await pointAt(form, 'status');
  });
  form.takeLog();
  const outputs = [];
  for (const express of [true, false, false, true])
    outputs.push((await room.run('seen', { express })).outputs?.number);
  expect(form.takeLog().map((line) => line.includes('express'))).toEqual([true, false, false, true]);
  expect(outputs).toEqual(['2', '3', '4', '5']);
}, 120_000);
