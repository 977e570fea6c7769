import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { Narration, transcriptOf } from '../../../artifacts-schema/narration.ts';
import { Pack } from '../../../artifacts-schema/pack.ts';
import { Trace } from '../../../artifacts-schema/trace.ts';
import type { CallOptions, Model } from '../../models/model.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { annotate } from './annotate.ts';
import { presentEvidence } from './evidence.ts';
import { instructions } from './instructions.ts';
import { Proposal } from './proposal.ts';
import { faultsIn } from './review.ts';

export type Sources = { draft: Hash; trace: Hash; narration?: Hash };

/** Has a model explain a model-free draft, and returns that draft with what it said. */
export async function interpret(
  store: Store,
  sources: Sources,
  model: Model,
  options: CallOptions,
): Promise<Pack> {
  const { narration } = sources;
  const evidence = {
    draft: await getArtifact(store, Pack, sources.draft),
    trace: await getArtifact(store, Trace, sources.trace),
    traceHash: sources.trace,
    speech: (narration ? transcriptOf(await getArtifact(store, Narration, narration)) : undefined) ?? [],
  };
  const prompt = { purpose: 'compile', system: instructions, parts: await presentEvidence(store, evidence) };
  const check = (proposal: Proposal) => faultsIn(proposal, evidence);
  const proposal = await model.ask(prompt, Proposal, { ...options, check });
  return annotate(evidence.draft, proposal, { calls: options.budget.calls, narration });
}
