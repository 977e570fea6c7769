import { z } from 'zod';
import { Hash } from '../artifact.ts';
import { ModelCall, ModelChoice } from '../model.ts';
import type { Operations } from './operation.ts';
import { GivenValues } from './runs.ts';

export const instructionOperations = {
  /** Finds the confirmed pack and the values that a sentence means, or refuses. It touches no desktop. */
  route: {
    request: z.strictObject({ instruction: z.string(), model: ModelChoice }),
    reply: z.strictObject({ name: z.string(), values: GivenValues, calls: z.array(ModelCall) }),
  },
  /** Drafts a revision of a run's pack: of its guidance, or with `graph` of its graph. */
  feedback: {
    request: z.strictObject({ runId: z.string(), text: z.string(), graph: z.boolean(), model: ModelChoice }),
    reply: z.strictObject({
      name: z.string(),
      revision: Hash,
      /** One line for each difference from the revision that it was made from. */
      changes: z.array(z.string()),
      conflicts: z.array(z.string()),
      calls: z.array(ModelCall),
    }),
  },
} satisfies Operations;
