import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { chromiumAt } from '../../scripts/drift/browser.ts';
import { reviewPack } from '../branches/counter.ts';
import { until } from '../support/desktop.ts';
import { startClassroom } from '../support/teaching.ts';

const booked: string[] = [];
let room, browser, pack;
let limit = '';

const page =
  () => `<!doctype html><title>Bookings</title><style>body { margin: 0 } p > * { position: absolute }</style>
  <p><label for=from style="top: 20px">From</label><input id=from type=date value=2030-12-11 style="top: 20px; left: 100px">
  <p><label for=due style="top: 60px">Due</label><input id=due type=date ${limit} style="top: 60px; left: 100px">
  <p><button style="top: 100px; left: 100px" onclick="fetch('/', { method: 'POST', body: due.value }).then(
    async (reply) => (said.textContent = await reply.text()))">Save</button>
  <p><span id=said role=status style="top: 140px"></span>`;

const server = createServer((request, response) => {
  response.setHeader('content-type', 'text/html');
  if (request.method !== 'POST') return void response.end(page());
  void text(request).then((due) => response.end(`Saved booking ${booked.push(due)}`));
});

async function open() {
  await browser?.close();
  const profile = join(room.desktop.folder, `profile-${Date.now()}`);
  browser = await room.desktop.launch(
    chromiumAt(`http://127.0.0.1:${server.address().port}/`, profile),
    '^Bookings$',
  );
}

const click = (x: number, y: number) =>
  room.xdotool('mousemove', '--window', browser.window, x, y, 'click', 1);

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  room = await startClassroom();
  await open();
  pack = await room.teach('booking', ['--param', 'due=2031-11-24'], async () => {
    await room.xdotool('sleep', 2);
    await click(112, 70);
    await room.xdotool('type', '11242031');
    await click(120, 110);
    await until(() => booked.length === 1);
  });
}, 120_000);
afterAll(async () => {
  server.close();
  await room.stop();
});

test('a date is typed into its parts, and Save needs them all', async () => {
  expect(pack.transitions.at(-1).needs.map(({ value }) => value)).toEqual([
    '${due:M}',
    '${due:d}',
    '${due:yyyy}',
  ]);
  expect(await room.run('booking', { due: '2032-01-05' })).toMatchObject({ code: 0 });
  expect(booked.at(-1)).toBe('2032-01-05');
}, 90_000);

test('halts before Save when a part does not take its number', async () => {
  limit = 'min=2031-01-01 max=2031-12-31';
  await open();
  await reviewPack(room, 'booking', ({ transitions }) => (transitions[1].timeoutMs = 3000));
  const before = [...booked];
  expect(await room.run('booking', { due: '2033-02-06' })).toMatchObject({
    outcome: 'failed_execution',
    reason: expect.stringMatching(/Year.*2033/),
  });
  expect(booked).toEqual(before);
}, 90_000);
