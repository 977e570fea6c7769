export { compilePack } from './compile.ts';
export { runPack } from './run.ts';
export { runBatch } from './batch.ts';
export { startScheduledBatch } from './scheduled-batch.ts';
