/** Bad usage or input, found before anything was touched. The message gives the cause, then the remedy. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
