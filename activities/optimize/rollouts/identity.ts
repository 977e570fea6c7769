import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Campaign } from '../../../artifacts-schema/optimize/campaign.ts';
import type { Pass } from '../../../artifacts-schema/optimize/rollout.ts';
import type { ResultTree } from '../../result-trees/find-results.ts';
import { readPlainJson } from '../../result-trees/plain-files.ts';
import { parsedAs } from '../user-files.ts';

type Identity = Campaign['identity'];

export const manifestFile = 'run_manifest.json';

const Fields = z.record(z.string(), z.unknown());
const Manifest = z.object({
  code: z.object({ behavior_sha256: z.string() }),
  model: Fields.default({}),
  run: Fields.default({}),
});

/** GUI-HARVEST's manifest. A runner may add `model` and `run`. */
export const manifestOf = ({ harness }: Pass) => ({ code: { behavior_sha256: harness } });

function fieldsOf(fields: Record<string, unknown>) {
  const { model, temperature, seed, max_steps, action_space, observation_type } = fields;
  const size = fields.screen_size ?? (fields.screen_width && [fields.screen_width, fields.screen_height]);
  const screen_size = size && JSON.stringify(size).match(/\d+/g)?.join('x');
  return { model, temperature, seed, max_steps, action_space, observation_type, screen_size };
}

function agreed(known: Identity, fields: Record<string, unknown>, path: string): Identity {
  const identity = { ...known };
  for (const [field, value] of Object.entries(fieldsOf(fields))) {
    if (value === undefined || value === null) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if ((identity[field] ??= text) !== text)
      throw new UsageError(
        `${path} has ${field} ${text}, and the campaign's other runs have ${known[field]}. Only the harness may differ.`,
      );
  }
  return identity;
}

/** Checks that a tree was made with the pass's harness and with the settings of every other, and adds what it tells of those. */
export async function identityWith(
  known: Identity,
  pass: Pass,
  root: string,
  tree: ResultTree,
  vouched: boolean,
): Promise<Identity> {
  const path = join(root, manifestFile);
  const written = await readPlainJson(path);
  if (written === undefined && !vouched)
    throw new UsageError(
      `There is no ${path} to say which harness made these runs. If it was ${pass.harness.slice(0, 12)}, the harness of ${pass.id}, add --vouch.`,
    );
  const { code, model, run } = parsedAs(Manifest, written ?? manifestOf(pass), path, 'a run manifest');
  if (code.behavior_sha256 !== pass.harness)
    throw new UsageError(
      `${path} names the harness ${code.behavior_sha256.slice(0, 64)}, and ${pass.id} is for ${pass.harness}.`,
    );
  let identity = agreed(known, { ...model, ...run, model: model.name }, path);
  for (const settings of tree.settings)
    identity = agreed(
      identity,
      parsedAs(Fields, await readPlainJson(settings), settings, "a runner's settings"),
      settings,
    );
  return identity;
}
