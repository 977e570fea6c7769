import { setTimeout as delay } from 'node:timers/promises';
import { Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Temporal } from './temporal.ts';

const retryMs = 500;

export const createWorker = ({ connection, namespace }: Temporal, options: WorkerOptions): Promise<Worker> =>
  Worker.create({
    connection,
    namespace,
    // A stop reaches an activity only with a heartbeat.
    maxHeartbeatThrottleInterval: '100ms',
    // Otherwise a workflow waits ten seconds for a worker that was killed.
    stickyQueueScheduleToStartTimeout: '1s',
    ...options,
  });

/** Serves a task queue for the life of the process, whether or not Temporal answers at first. */
export async function keepPolling(temporal: Temporal, options: WorkerOptions): Promise<never> {
  for (; ; await delay(retryMs)) {
    try {
      await (await createWorker(temporal, options)).run();
    } catch (error) {
      Runtime.instance().logger.warn(`Polling ${options.taskQueue} failed: ${messageOf(error)}`);
    }
  }
}
