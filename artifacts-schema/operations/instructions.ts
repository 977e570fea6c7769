import { z } from 'zod';
import { Proposed, Route } from '../inquiry.ts';
import { ModelCall, ModelChoice } from '../model.ts';
import { RunId } from '../run.ts';
import type { Operations } from './operation.ts';

/** `id` names the workflow, so a request is safe to repeat while that is open. */
const asking = { id: RunId, model: ModelChoice };
const account = { calls: z.array(ModelCall), url: z.string().optional() };

export const instructionOperations = {
  /** Finds the confirmed pack and the values that a sentence means, or refuses. It touches no desktop. */
  route: { request: z.strictObject({ ...asking, instruction: z.string() }), reply: Route.extend(account) },
  /** Drafts a revision of a run's pack: of its guidance, or with `graph` of its graph. */
  feedback: {
    request: z.strictObject({ ...asking, runId: z.string(), text: z.string(), graph: z.boolean() }),
    reply: Proposed.extend(account),
  },
} satisfies Operations;
