// The package's TypeScript API, which docs/api.md describes.

export type { BatchProgress } from '../../artifacts-schema/batch.ts';
export { UsageError } from '../../artifacts-schema/errors.ts';
export type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
export type { ShownReceipt } from '../../artifacts-schema/operations/runs.ts';
export { isSuccess, type Outcome } from '../../artifacts-schema/outcome.ts';
export type { Pack } from '../../artifacts-schema/pack.ts';
export type { Receipt } from '../../artifacts-schema/receipt.ts';
export type { Wait } from '../../artifacts-schema/run.ts';
export { stackStatus, stopStack } from './lifecycle.ts';
export { exportPack, importPack } from './pack-folders.ts';
export { listPacks } from './pack-list.ts';
export { confirmPack, deletePack, restorePack, rollBackPack, showPack } from './packs.ts';
export type { BatchChoices, BatchSettings, RunSettings, Value } from './running.ts';
export { runBatch, runPack } from './running.ts';
export { callStack, ConnectionLost, StackStopped } from './session.ts';
