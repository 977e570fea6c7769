import type { Gate, GateName } from '../../artifacts-schema/optimize/gate.ts';
import { publishedGate } from './published.ts';
import { racingGate } from './racing.ts';

/** The worker hands these to an activity, since a workflow's history must not hold Validation's scores. */
export const gates: Record<GateName, Gate> = {
  racing: { judge: racingGate, keepsWinningRuns: false },
  published: { judge: publishedGate, keepsWinningRuns: true },
};
