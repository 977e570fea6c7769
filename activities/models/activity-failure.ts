import { ApplicationFailure } from '@temporalio/common';
import type { ModelFailure } from './failure.ts';

/** What an activity throws, so that Temporal retries only what may pass, and no sooner than it was asked to. */
export const forTemporal = ({ kind, retryable, retryAfterMs }: ModelFailure): ApplicationFailure =>
  ApplicationFailure.create({
    message: `The model call failed: ${kind}.`,
    type: `model-${kind}`,
    nonRetryable: !retryable,
    nextRetryDelay: retryAfterMs || undefined,
  });
