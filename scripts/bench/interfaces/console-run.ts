import { setTimeout as pause } from 'node:timers/promises';
import { newWorkflowId } from '../../../artifacts-schema/workflow-id.ts';

const lookAgainMs = 20;

async function ask<Reply>(url: string, name: string, request: object): Promise<Reply> {
  const response = await fetch(`${url}api/${name}`, { method: 'POST', body: JSON.stringify(request) });
  const lastLine = (await response.text()).trim().split('\n').at(-1) ?? '';
  const { reply, error } = JSON.parse(lastLine) as { reply: Reply; error?: string };
  if (error !== undefined) throw new Error(error);
  return reply;
}

/** By the calls that a page makes: it starts the run, and looks until there is a receipt. */
export async function runThroughConsole(url: string, name: string, values: object, target: string) {
  const runId = newWorkflowId('run');
  await ask(url, 'startRun', { runId, name, values, target, secrets: {}, sharing: {}, rehearse: false });
  while (!(await ask<{ receipt?: object }>(url, 'run', { runId })).receipt) await pause(lookAgainMs);
}
