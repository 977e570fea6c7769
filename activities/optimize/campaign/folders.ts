import { join } from 'node:path';
import type { Campaign } from '../../../artifacts-schema/optimize/campaign.ts';
import type { Pass } from '../../../artifacts-schema/optimize/rollout.ts';

/** It holds `harness/`, `suite.json` and `results/`. */
export const passFolderOf = ({ folder }: Campaign, { id }: Pass): string => join(folder, 'passes', id);

/** All that the Engineer of the open attempt may see. */
export const workspaceOf = ({ folder, attempt }: Campaign): string =>
  join(folder, `attempt-${attempt?.number}`);
