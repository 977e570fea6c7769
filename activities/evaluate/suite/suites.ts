import { hashOf } from '../../store/blobs.ts';

/** A suite is compared only with runs of the same file by the same kind of player. */
export const suiteKey = (...parts: unknown[]): string =>
  hashOf(Buffer.from(JSON.stringify(parts))).slice(0, 12);

/** It points at the summary of the last run that finished. */
export const lastSummaryName = (key: string): string => `suites/${key}`;

export const nightlyFolder = 'suite-schedules';
export const nightlyName = (id: string): string => `${nightlyFolder}/${id}`;
