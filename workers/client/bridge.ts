import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import {
  accountOf,
  type BridgeAddress,
  type BridgePolicy,
  type BridgeReply,
  BridgeTask,
} from '../../artifacts-schema/bridge.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { readSettings } from '../settings.ts';
import { claimRole } from '../stack/locks.ts';
import { showEpisode } from './evaluations.ts';
import { askUntilAnswered, callStack } from './session.ts';

type Listener = (task: BridgeTask, answer: string) => void;

const mostBytes = 64 * 2 ** 10;
const unmatched = {
  claim: 'halted',
  reason: 'No confirmed pack is worded so.',
  actions: 0,
  modelCalls: 0,
} as const;

export const bridgeFile = (): string => join(readSettings().home.root, 'bridge.json');

/** A runner that hangs up will score or revert the VM, so its task is stopped. */
async function perform(task: BridgeTask, policy: BridgePolicy, hungUp: AbortSignal): Promise<BridgeReply> {
  const id = newWorkflowId('eval');
  const { started } = await askUntilAnswered(() => callStack('startBridged', { id, task, policy }));
  if (!started) return accountOf({}, unmatched);
  const stop = () => void callStack('stop', { id }).catch(() => {});
  if (hungUp.aborted) stop();
  hungUp.addEventListener('abort', stop);
  await askUntilAnswered(() => callStack('followEvaluation', { id }));
  hungUp.removeEventListener('abort', stop);
  const { spec, result } = await showEpisode(id, 1);
  if (!result?.play || result.failure) throw new Error(result?.reason ?? 'The task was stopped.');
  return accountOf(spec, result.play, result.phases.runMs);
}

function routesOf(token: string, doTask: (task: BridgeTask, hungUp: AbortSignal) => Promise<BridgeReply>) {
  return new Hono()
    .use(bearerAuth({ token }), bodyLimit({ maxSize: mostBytes }))
    .get('/ready', (context) => context.json({}))
    .post('/tasks', async (context) => {
      const { data, error } = BridgeTask.safeParse(await context.req.json().catch(() => undefined));
      if (!data) return context.json({ error: z.prettifyError(error) }, 400);
      return context.json(await doTask(data, context.req.raw.signal));
    })
    .onError((error, context) =>
      error instanceof HTTPException
        ? error.getResponse()
        : context.json({ error: messageOf(error) }, error instanceof UsageError ? 422 : 502),
    );
}

/** Listens on loopback until `close`, which stops the tasks in hand. A home has one bridge at a time. */
export async function openBridge(policy: BridgePolicy, port: number, onAnswer: Listener) {
  await callStack('checkBridge', policy);
  if (!claimRole(readSettings().home, 'bridge'))
    throw new UsageError('This home has a bridge already. Stop it, or give the second its own REPRISE_HOME.');
  const token = randomBytes(32).toString('base64url');
  const inHand = new Set<Promise<unknown>>();
  const { fetch } = routesOf(token, (task, hungUp) => {
    const reply = perform(task, policy, hungUp);
    const told = reply
      .then(({ action, reason }) => `${action}. ${reason}`, messageOf)
      .then((answer) => {
        onAnswer(task, answer);
        inHand.delete(told);
      });
    inHand.add(told);
    return reply;
  });
  const answer = getRequestListener(fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response)).listen(
    port,
    '127.0.0.1',
  );
  await once(server, 'listening').catch((error: unknown) => {
    throw new UsageError(`The bridge cannot listen (${messageOf(error)}). Give another --port, or none.`);
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const address: BridgeAddress = { format: 'reprise.bridge-address', version: 1, url, token };
  await writePrivateFile(bridgeFile(), JSON.stringify(address));
  async function close(): Promise<void> {
    await rm(bridgeFile(), { force: true });
    server.close().closeAllConnections();
    await Promise.all(inHand);
  }
  return { url, file: bridgeFile(), close };
}
