import { type Client, isGrpcServiceError } from '@temporalio/client';
import { defaultPayloadConverter, fromPayloadsAtIndex } from '@temporalio/common';
import pMap from 'p-map';
import { z } from 'zod';
import { AuditHead } from '../../artifacts-schema/audit.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { targetOperations } from '../../artifacts-schema/operations/targets.ts';
import { parseTarget } from '../../targets/client/target.ts';
import type { Stack } from '../stack/stack.ts';

const grpcNotFound = 5;
const Anchored = z.object({ audit: AuditHead });

async function anchorsIn(temporal: Client, workflowId: string, execution?: string): Promise<AuditHead[]> {
  const { events } = await temporal.workflow
    .getHandle(workflowId, execution)
    .fetchHistory()
    .catch((error: unknown) => {
      // A history may expire between being listed and being read.
      if (isGrpcServiceError(error) && error.code.valueOf() === grpcNotFound) return { events: [] };
      throw error;
    });
  return (events ?? []).flatMap(({ activityTaskCompletedEventAttributes: completed }) => {
    const result = fromPayloadsAtIndex(defaultPayloadConverter, 0, completed?.result?.payloads);
    return Anchored.safeParse(result).data?.audit ?? [];
  });
}

async function allAnchors({ temporal, controlQueue }: Stack): Promise<AuditHead[]> {
  const runs = temporal.workflow.list({ query: `TaskQueue = ${JSON.stringify(controlQueue)}` });
  const anchors = await pMap(runs, ({ workflowId, runId }) => anchorsIn(temporal, workflowId, runId), {
    concurrency: 8,
  });
  return anchors.flat();
}

export const targetService = (stack: Stack, caller: Caller): Handlers<typeof targetOperations> => ({
  monitors: async ({ target }) => (await stack.desktops.agent(target, caller)).call('monitors', {}),
  selectMonitor: async ({ target, monitor }) =>
    (await stack.desktops.agent(target, caller)).call('selectMonitor', { monitor }),
  async audit({ target, run }) {
    const { call } = await stack.desktops.agent(target, caller);
    const found = await (run === undefined ? allAnchors(stack) : anchorsIn(stack.temporal, run));
    // Several activities in a row may repeat one anchor.
    const anchors = [...new Map(found.map((anchor) => [JSON.stringify(anchor), anchor])).values()];
    const report = await call('audit', { anchors });
    if (run === undefined || report.anchored > 0 || report.faults.length > 0) return report;
    throw new UsageError(
      `No run "${run}" took a step on this desktop. Check its id, and give the --target that it had.`,
    );
  },
  async confine({ target, publicKey }) {
    const { confiningLine } = await import('../../targets/client/ssh/confine.ts');
    return { line: await confiningLine(parseTarget(target), caller.environment, publicKey) };
  },
});
