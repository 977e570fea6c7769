import { Client, Connection } from '@temporalio/client';
import { RunLog, storedReceipt } from '../../activities/run/run-log.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { openHome } from '../../workers/home.ts';
import { setUpSolo } from '../../workers/services/solo.ts';
import { createWork } from '../../workers/work.ts';

/** Requests a solo run as an evaluation would, on the desktop of the last run. */
export async function runSolo(
  { reprise, server },
  evidence: object,
  { model = 'openai/fast', horizon = 1, env = {} } = {},
) {
  const home = openHome(reprise.home);
  const store = new FolderStore(home.store);
  const [{ runs }, { temporal, desktops }] = await Promise.all([
    reprise.ok(['runs']),
    reprise.ok(['status']),
  ]);
  const runId = newWorkflowId('run');
  const environment = { ...server.env, ...env };
  const caller = { environment, secrets: environment, directory: reprise.folder };
  const solo = await setUpSolo({ store, work: createWork(home, store) }, caller, runId, {
    ...{ instruction: 'Save order INV-7 for Phil Ross.', platform: 'x11', model: { model } },
    ...{ limits: {}, horizon, evidence },
  });
  const { request } = await RunLog.open(store, runs[0].runId);
  await RunLog.request(store, { ...request, ...solo, runId, holder: runId, values: {}, rehearse: false });
  const connection = await Connection.connect({ address: temporal.address });
  const { workflow } = new Client({ connection });
  const { taskQueue } = await workflow.getHandle(request.runId).describe();
  const args = [{ desktopQueue: desktops[0].taskQueue }];
  const running = await workflow.start('runPack', { workflowId: runId, taskQueue, args });
  // The key was chosen in this process, and a command is the only way to hand it to the worker.
  await reprise.run(['resume', runId], { env: environment });
  await running.result().finally(() => connection.close());
  return storedReceipt(store, runId);
}
