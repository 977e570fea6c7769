import { log } from '@temporalio/activity';
import { describeCounts } from '../../artifacts-schema/batch-progress.ts';
import type { BatchPlan, BatchProgress } from '../../artifacts-schema/batch.ts';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { post } from './webhook.ts';

/** It carries counts, and no cell. `text` is what chat services and desktops show. */
export type Notice = {
  event: 'paused' | 'finished' | 'stopped' | 'refused' | 'regressed';
  name: string;
  text: string;
} & Partial<Pick<BatchProgress, 'batchId' | 'counts'>>;

/** Shows a notification on the desktop that a shell with these variables is on. */
export type Notifier = (variables: Record<string, string>, text: string) => Promise<void>;

export function noticeOf(event: Notice['event'], { batchId, name, counts, waits }: BatchProgress): Notice {
  const why = waits.map(({ message }) => ` ${message}`).join('');
  const text = `The batch of ${name} has ${event}, with ${describeCounts(counts)}.${why}`;
  return { event, batchId, name, counts, text };
}

/** Never rejects, since no notice may hold up the work. */
export async function announce(
  show: Notifier,
  { webhook, notify }: Pick<BatchPlan, 'webhook' | 'notify'>,
  notice: Notice,
): Promise<void> {
  const sent = await Promise.allSettled([
    webhook && post(webhook, notice),
    notify && show(notify, notice.text),
  ]);
  for (const each of sent) if (each.status === 'rejected') log.warn(messageOf(each.reason));
}
