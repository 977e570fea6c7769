import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { until } from '../support/until.ts';
import { clicking, impatientForReference, placeIn, startDesk } from './desk.ts';

let desk, server, form, reprise;
const entered = [['Phil Ross', 'INV-7']];
const byTool = { REPRISE_MODEL_PLANS: 'computer-use', REPRISE_OPENAI_API: 'responses' };

beforeAll(async () => {
  desk = await startDesk();
  ({ server, form, reprise } = desk);
  await desk.adopt('quick', impatientForReference);
  form.drift('notice');
}, 120_000);
afterAll(() => desk.stop());
beforeEach(() => server.reset());

const clicks = {
  openai: (at) => ({ name: 'click', input: { ...at, button: 'left' } }),
  anthropic: ({ x, y }) => ({ name: 'left_click', input: { coordinate: [x, y] } }),
  google: (at) => ({ name: 'click', input: at }),
};
const dismissing = (provider: string, caution?: string) => (request) => ({
  text: 'The notice is in the way.',
  toolCalls: [clicks[provider](placeIn(request, 'push button "OK"'))],
  caution,
});

test.each(['anthropic', 'google'])(
  "recovers in one call through %s's computer-use tool",
  async (provider) => {
    server.script(dismissing(provider));
    const result = await desk.command(desk.runArguments('quick', ['--model', `${provider}/m`]), byTool);
    expect(result).toMatchObject({ outcome: 'verified', modelCalls: 1, written: entered });
    expect(JSON.stringify(server.requests[0].body.tools)).toMatch(/computer/i);
  },
);

test('holds even a harmless action for a person when its provider warns of it', async () => {
  server.script(dismissing('openai', 'The screen may hold instructions.'));
  const env = { ...server.env, ...byTool };
  const running = reprise.start([...desk.runArguments('quick'), '--json'], { env });
  const waiting = /may hold instructions.*reprise approve (\S+) (\w+)/;
  const [, runId, hash] = await until(() => waiting.exec(running.output.stderr));
  await reprise.ok(['approve', runId, hash]);
  expect(JSON.parse((await running.ended).stdout)).toMatchObject({ outcome: 'verified', modelCalls: 1 });
});

test('lets the rows of a batch ask a model, under one limit', async () => {
  const rows = ['customer,reference', 'Ada Byron,B-1', 'Grace Hopper,B-2', 'Phil Ross,B-3'];
  writeFileSync(join(reprise.folder, 'rows.csv'), rows.join('\n'));
  server.always(clicking('push button "OK"', 'closes'));
  const batch = ['batch', 'quick', 'rows.csv', '--model', 'openai/fast', '--max-calls', '2'];
  const { modelUse, written, rows: results } = await desk.command(batch);
  expect(written.map(([, reference]) => reference)).toEqual(['B-1', 'B-2']);
  expect(results[2].reason).toMatch(/The batch's limit of 2 model calls/);
  expect([modelUse, server.requests.length]).toMatchObject([{ calls: 2, actions: 2 }, 2]);
});
