import { askUntilAnswered } from '../../workers/client/session.ts';

const closing = new AbortController();

/** Does what a waiting command would, whether or not a page stays open: it gives a restarted worker the secrets. */
export function keepFollowing(follow: (options: { signal: AbortSignal }) => Promise<unknown>): void {
  const { signal } = closing;
  // The pages read what came of it from the store.
  askUntilAnswered(async () => signal.aborted || follow({ signal })).catch(() => {});
}

export const stopFollowing = (): void => closing.abort();
