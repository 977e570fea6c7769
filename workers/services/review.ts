import { applyEdit } from '../../activities/library/edits.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { reviewOperations } from '../../artifacts-schema/operations/review.ts';
import type { Stack } from '../stack/stack.ts';

export const reviewService = ({ store }: Stack): Handlers<typeof reviewOperations> => ({
  revisePack: async ({ name, base, edit }) => ({ revision: await applyEdit(store, name, base, edit) }),
});
