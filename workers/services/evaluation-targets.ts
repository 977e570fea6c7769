import { access, constants } from 'node:fs/promises';
import { makePrivateFolder } from '../../activities/store/private-files.ts';
import type { EpisodeSpec } from '../../artifacts-schema/episode.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { sandboxFolder, sandboxNamedBy } from '../desktops/sandboxes.ts';
import { poolOf } from '../lab.ts';
import type { Stack } from '../stack/stack.ts';

export type Where = { target?: string; sandboxes?: number };

const isRenewed = ({ resets, drift }: EpisodeSpec) =>
  drift !== undefined || resets.some(({ type }) => type === 'sandbox');

/**
 * Chooses the desktops, by the command's word and then the file's. In a sandbox, each task gets a fresh one. Episodes
 * that renew their sandbox use the pool unless one is named, so that a person's own keeps its windows.
 */
export function placeEpisodes({ home }: Stack, specs: EpisodeSpec[], command: Where, file: Where) {
  const { target, sandboxes } =
    command.target !== undefined || command.sandboxes !== undefined ? command : file;
  if (sandboxes !== undefined && (target ?? 'sandbox') !== 'sandbox')
    throw new UsageError(`Episodes run on ${target} or on a pool of sandboxes. Give one of the two.`);
  const wantsSandbox = specs.some((spec) => spec.task || isRenewed(spec));
  const isPooled = sandboxes !== undefined || (wantsSandbox && (target ?? 'sandbox') === 'sandbox');
  const [first = 'local', ...others] = isPooled ? poolOf(sandboxes ?? file.sandboxes ?? 1) : [target];
  const sandbox = sandboxNamedBy(first);
  if (sandbox !== undefined) sandboxFolder(home, sandbox);
  const kind: string = sandbox === undefined ? parseTarget(first).kind : 'sandbox';
  const misfit =
    kind !== 'sandbox' && specs.find((spec) => isRenewed(spec) || (spec.task && kind !== 'arena'));
  if (misfit)
    throw new UsageError(`"${misfit.case}" needs a sandbox, and ${first} is not one. Use --target sandbox.`);
  const renewed = (spec: EpisodeSpec): EpisodeSpec =>
    kind === 'sandbox' && (spec.task || spec.drift) && spec.resets[0]?.type !== 'sandbox'
      ? { ...spec, resets: [{ type: 'sandbox' }, ...spec.resets] }
      : spec;
  return {
    targets: [first, ...others].filter((name) => name !== undefined),
    specs: specs.map(renewed),
    kind,
  };
}

/** So that a desktop which cannot be reached is refused before any episode is lost to it. */
export async function reachTargets(
  { desktops }: Stack,
  caller: Caller,
  { targets }: { targets: string[] },
): Promise<void> {
  for (const target of targets) if (sandboxNamedBy(target) === undefined) await desktops.open(target, caller);
}

export async function checkWritable(folder: string): Promise<void> {
  try {
    await makePrivateFolder(folder);
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Results cannot be written to ${folder} (${messageOf(error)}). Give another --out.`);
  }
}
