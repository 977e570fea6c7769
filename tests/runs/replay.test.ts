import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { savedHistories, workflowBundle } from './histories.ts';

Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'ERROR' } } });

const saved = () =>
  readdirSync(savedHistories).map((workflowId) => ({
    workflowId,
    history: JSON.parse(readFileSync(join(savedHistories, workflowId), 'utf8')),
  }));

test('every saved history replays, so an upgrade strands no run, and an altered one does not', async () => {
  const histories = saved();
  const [{ history }] = histories.filter(({ workflowId }) => workflowId.endsWith('paused-run.json'));
  const altered = {
    workflowId: 'altered',
    history: JSON.parse(JSON.stringify(history).replace('"checkRun"', '"another"')),
  };
  const results = await Array.fromAsync(
    Worker.runReplayHistories({ workflowBundle }, [...histories, altered]),
  );
  expect(results).toHaveLength(histories.length + 1);
  expect(results.filter(({ error }) => error).map(({ workflowId }) => workflowId)).toEqual(['altered']);
});
