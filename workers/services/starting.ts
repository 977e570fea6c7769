import { setTimeout as delay } from 'node:timers/promises';
import { WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { closing, isTemporalAway } from '../../activities/run/turn.ts';
import type { DesktopOffer } from '../../artifacts-schema/desktop-record.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { chooseMonitor } from '../../artifacts-schema/monitors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Sharing } from '../../artifacts-schema/presence.ts';
import { workflowTaskTimeout } from '../../artifacts-schema/run-progress.ts';
import type { Stack } from '../stack/stack.ts';
import { findDesktop } from './offer.ts';

const temporalAwayMs = 250;
const watchMs = 200;

export async function openDesktopFor(
  stack: Stack,
  caller: Caller,
  { target, sharing: { monitor } }: { target: string; sharing: Sharing },
  pack: Pack,
): Promise<DesktopOffer> {
  const desktop = await findDesktop(stack, caller, target);
  if (desktop.platform !== pack.platform) {
    throw new UsageError(
      `"${pack.name}" was taught on ${pack.platform}, and the target is ${desktop.platform}. Record it there, or choose another --target.`,
    );
  }
  if (monitor !== undefined) chooseMonitor(desktop.monitors, monitor);
  return desktop;
}

/** Safe to repeat. `summary` is shown in the Web UI. With `again`, an id whose workflow has closed is used anew. */
export async function startWorkflow(
  { temporal, controlQueue }: Stack,
  type: string,
  {
    workflowId,
    summary,
    args = [],
    again,
  }: { workflowId: string; summary: string; args?: unknown[]; again?: boolean },
): Promise<void> {
  try {
    const options = { workflowId, args, taskQueue: controlQueue, staticSummary: summary };
    await temporal.workflow.start(type, {
      ...options,
      workflowIdReusePolicy: again ? 'ALLOW_DUPLICATE' : 'REJECT_DUPLICATE',
      requestEagerStart: true,
      workflowTaskTimeout,
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** Waits for a workflow to close, through any outage of Temporal. */
export async function awaitClosing(
  { temporal }: Stack,
  workflowId: string,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    try {
      return await closing(temporal, workflowId, signal);
    } catch (error) {
      if (!isTemporalAway(error)) throw error;
      await delay(temporalAwayMs, undefined, { signal });
    }
  }
}

/** Emits what `look` sees whenever it changes, until it is told to stop. Only a person waits for this. */
export function watching<T>(look: () => Promise<T | undefined>, emit: (seen: T) => void): () => void {
  const over = new AbortController();
  async function watch(): Promise<void> {
    for (let last: string | undefined; ;) {
      await delay(watchMs, undefined, { signal: over.signal });
      const seen = await look().catch(() => undefined);
      if (seen !== undefined && JSON.stringify(seen) !== last) emit(seen);
      last = JSON.stringify(seen);
    }
  }
  watch().catch(() => {});
  return () => over.abort();
}
