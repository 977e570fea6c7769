import { z } from 'zod';
import { Basis, Detour, Verdict } from '../../../artifacts-schema/interpretation.ts';

const sentence = z.string().trim().min(1).max(1000);
const step = z.int().describe("A step's number.");
const stretch = { firstStep: step, lastStep: step };
const steps = z.array(step).min(1).describe('The numbers of the steps that this rests on.');

/** All that a model can say about a demonstration. It has no way to write a step, a target, an effect or a verifier. */
export const Proposal = z.object({
  instruction: sentence,
  parameters: z.array(z.object({ name: z.string(), description: sentence, renameTo: z.string().optional() })),
  episodes: z
    .array(
      z.object({
        name: sentence,
        preconditions: z.array(sentence),
        intents: z.array(z.object({ ...stretch, intent: sentence, basis: Basis })).min(1),
        effects: z.array(sentence),
      }),
    )
    .min(1),
  judgements: z.array(z.object({ ...stretch, why: sentence, goal: sentence, done: sentence })),
  alsoCommits: z.array(z.object({ step, why: sentence })),
  success: sentence,
  failures: z.array(z.object({ id: z.string(), description: sentence })),
  detours: z.array(
    z.object({
      kind: Detour.shape.kind,
      from: z.string().describe("A state's id."),
      to: z.string().describe("A state's id, or that of one of your failures."),
      when: sentence,
      advice: sentence,
      steps,
    }),
  ),
  uncertainties: z.array(z.object({ doubt: sentence, steps })),
  claims: z.array(z.object({ quote: sentence, claim: sentence, verdict: Verdict, reason: sentence, steps })),
});
export type Proposal = z.infer<typeof Proposal>;

export type Stretch = { firstStep: number; lastStep: number };

export const stepsIn = <Step>(all: Step[], { firstStep, lastStep }: Stretch): Step[] =>
  all.slice(firstStep - 1, lastStep);
