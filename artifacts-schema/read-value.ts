import type { Action, Step } from './step.ts';

export type ReadAction = Extract<Action, { kind: 'read' }>;

export const namesReadBy = (steps: Pick<Step, 'action'>[]): string[] =>
  steps.flatMap(({ action }) => (action.kind === 'read' ? action.into : []));

/** A control's text without a read's fixed words. It is blank if the text lacks them. */
export const valueIn = (text: string, { after = '', before = '' }: ReadAction): string =>
  text.startsWith(after) && text.endsWith(before)
    ? text.slice(after.length, text.length - before.length).trim()
    : '';
