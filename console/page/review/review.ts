import type { PackEdit } from '../../../artifacts-schema/operations/review.ts';
import type { ReplyOf } from '../api.ts';

export type Shown = NonNullable<ReplyOf<'pack'>['shown']>;

/** `edit` is absent for an earlier revision. It is given a way to ask the person, which gives nothing if they cancel. */
export type Review = Shown & { edit?: (choose: () => PackEdit | Promise<PackEdit | undefined>) => void };
