import type { Caller } from '../../artifacts-schema/operations/stack.ts';

/** `language` is a two-letter code. `tell` informs the person of a wait. */
export type Listening = { caller: Caller; language?: string; tell: (news: string) => void };

/** Its times are seconds into the sound. */
export type Utterance = { text: string; start: number; end: number };
