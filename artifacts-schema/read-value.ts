import type { Action } from './step.ts';

export type ReadAction = Extract<Action, { kind: 'read' }>;

/** A control's text without a read's fixed words. It is blank if the text lacks them. */
export const valueIn = (text: string, { after = '', before = '' }: ReadAction): string =>
  text.startsWith(after) && text.endsWith(before)
    ? text.slice(after.length, text.length - before.length).trim()
    : '';
