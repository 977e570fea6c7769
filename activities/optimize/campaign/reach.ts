import { existsSync } from 'node:fs';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Settings } from '../../../artifacts-schema/optimize/settings.ts';
import { requireConfinement } from '../../../targets/client/confine.ts';
import { isWithin, realOrSame } from '../user-files.ts';

/** Reprise's own folders, and the settings file. */
export type Places = Record<'home' | 'installation' | 'file', string>;

// Every confined program sees it.
const system = '/usr';

function refuseOverlaps(key: string, granted: string[], guarded: Record<string, string | undefined>): void {
  for (const grant of granted) {
    if (!existsSync(grant)) throw new UsageError(`${key} names ${grant}, which does not exist.`);
    for (const [what, path] of Object.entries(guarded))
      if (path && (isWithin(grant, path) || isWithin(path, grant)))
        throw new UsageError(
          `${key} names ${grant}, which overlaps ${what} (${path}). Name a narrower folder, or move that.`,
        );
  }
}

/** Confinement is worth only what is left outside it, so no grant may undo it. Links in `settings` are resolved. */
async function checkGrants(
  { harness, engineer, rollout, examples, splits }: Settings,
  places: Places,
): Promise<void> {
  const secret = { "Reprise's home": places.home, 'the splits': splits };
  const tasks = { 'the task files': examples, "the harness's own folder": harness.root };
  const product = { 'Reprise itself': await realOrSame(places.installation) };
  refuseOverlaps('engineer.read', engineer.read, { ...secret, ...tasks });
  refuseOverlaps('harness.read', harness.read, { ...secret, ...tasks });
  refuseOverlaps('engineer.write', engineer.write, {
    ...secret,
    ...tasks,
    ...product,
    'this file': places.file,
  });
  refuseOverlaps('rollout.read', rollout.read, secret);
  refuseOverlaps('rollout.write', rollout.write, { ...secret, ...tasks, ...product });
  for (const written of rollout.write)
    refuseOverlaps(
      'engineer.read, engineer.write or harness.read',
      [...engineer.read, ...engineer.write, ...harness.read],
      { 'what rollouts write': written },
    );
  const exposed = [places.home, splits, examples].find((path) => isWithin(system, path));
  if (exposed)
    throw new UsageError(`${exposed} is under ${system}, which confined programs can read. Move it.`);
}

/** Refuses a campaign whose Engineer or candidates would not be held in, unless a person has accepted that. */
export async function checkReach(
  settings: Settings,
  places: Places,
  acceptsUnconfined: boolean,
  runsPrograms: boolean,
): Promise<void> {
  const remedy = 'To accept that it could read Validation and Test, add --allow-unconfined.';
  if (settings.engineer.backend === 'brief' && !acceptsUnconfined)
    throw new UsageError(
      `A coding agent that you start yourself is not confined. Use "backend: command", which is. ${remedy}`,
    );
  if (!runsPrograms) return;
  await checkGrants(settings, places);
  await requireConfinement().catch((error: Error) => {
    if (!acceptsUnconfined)
      throw new UsageError(`${error.message}\nThe campaign runs code that a model wrote. ${remedy}`);
  });
}
