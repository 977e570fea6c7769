import type { AgentSetup } from '../../artifacts-schema/agent.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Player } from '../../artifacts-schema/episode.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { completeValues, parametersOfType } from '../run/values.ts';

/** A task may state more parameters than the pack was taught. Those that a file gives must all be the pack's. */
export function packPlayer(
  { pack, revision }: { pack: Pack; revision: Hash },
  values: { ofTask?: Values; given?: Values },
  agent?: AgentSetup,
): Player {
  const known = parametersOfType(pack, 'text');
  const taken = Object.entries(values.ofTask ?? {}).filter(([name]) => known.includes(name));
  const offered = { ...Object.fromEntries(taken), ...values.given };
  const missing = known.filter(
    (name) => !Object.hasOwn(offered, name) && pack.parameters[name]?.default === undefined,
  );
  if (missing.length > 0) throw new UsageError(`"${pack.name}" needs a value for ${missing.join(', ')}`);
  const all = completeValues(pack, offered);
  return { kind: 'run', name: pack.name, revision, values: all, agent };
}
