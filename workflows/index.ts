export { compilePack } from './compile.ts';
export { draftRevision, routeSentence } from './inquiries.ts';
export { runPack } from './run.ts';
export { runBatch } from './batch.ts';
export { startScheduledBatch } from './scheduled-batch.ts';
export { runEpisode } from './episode.ts';
export { runEvaluation, runStudy } from './evaluation.ts';
export { runNightlySuite } from './nightly.ts';
export { runCampaign } from './campaign.ts';
