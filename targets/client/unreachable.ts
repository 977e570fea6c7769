import { UsageError } from '../../artifacts-schema/errors.ts';

/** The target's machine does not answer. Unlike other usage errors, it may pass, so a run in progress waits. */
export class Unreachable extends UsageError {}
