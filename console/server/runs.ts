import { z } from 'zod';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { RowOutcome } from '../../artifacts-schema/batch.ts';
import { batchOperations, BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import { runOperations, RunSummary } from '../../artifacts-schema/operations/runs.ts';
import * as runs from '../../workers/client/runs.ts';
import { askUntilAnswered, callStack } from '../../workers/client/session.ts';
import { keepUpload } from '../../workers/client/uploads.ts';
import { endpoint, page, service } from './endpoint.ts';
import { keepFollowing } from './following.ts';

const RunFilter = z.strictObject({
  ...page,
  name: z.string().optional(),
  outcome: RunSummary.shape.outcome.optional(),
});

/** The page sends the file itself, so that it can name no path on this machine. */
const UploadedBatch = batchOperations.startBatch.request.extend({
  options: BatchOptions.omit({ file: true, out: true, webhook: true }),
  upload: z.strictObject({ name: z.string(), base64: z.string() }),
});

export const runApi = {
  route: service('route'),
  planRun: service('planRun'),
  /** The page chooses the id, so that asking twice starts one run. */
  startRun: endpoint(runOperations.startRun.request, async (request) => {
    const { runId, secrets } = request;
    const started = await askUntilAnswered(() => callStack('startRun', request));
    if ('runId' in started) keepFollowing((options) => callStack('followRun', { runId, secrets }, options));
    return started;
  }),
  pause: service('pause'),
  resume: service('resume'),
  stop: service('stop'),
  approve: service('approve'),
  feedback: service('feedback'),
  runs: endpoint(RunFilter, runs.listRuns),
  run: endpoint(z.strictObject({ runId: z.string() }), ({ runId }) => runs.inspectRun(runId)),
  exchange: endpoint(z.strictObject({ hash: Hash }), ({ hash }) => runs.exchangeAt(hash)),

  startBatch: endpoint(UploadedBatch, async ({ upload, options, batchId, secrets }, { signal, tell }) => {
    const file = await keepUpload(upload.name, Buffer.from(upload.base64, 'base64'));
    const request = { batchId, secrets, options: { ...options, file } };
    const started = await askUntilAnswered(() => callStack('startBatch', request, { signal, onEvent: tell }));
    if ('batchId' in started)
      keepFollowing((given) => callStack('followBatch', { ...started, secrets }, given));
    return started;
  }),
  batches: endpoint(z.strictObject(page), ({ offset, limit }) => runs.listBatches(offset, limit)),
  batch: endpoint(
    z.strictObject({ ...page, batchId: z.string(), outcome: RowOutcome.optional() }),
    async ({ batchId, outcome, offset, limit }) => {
      const batch = await runs.inspectBatch(batchId);
      const chosen = batch.rows.filter((row) => outcome === undefined || row.outcome === outcome);
      return { ...batch, rows: chosen.slice(offset, offset + limit), total: chosen.length };
    },
  ),
  uncertain: endpoint(z.strictObject({ of: z.string().optional() }), ({ of }) => runs.listUncertain(of)),
  reconcile: service('reconcile'),
};
