import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Rerun } from '../../../artifacts-schema/operations/campaigns.ts';
import type { Pass } from '../../../artifacts-schema/optimize/rollout.ts';
import { writePrivateFile } from '../../store/private-files.ts';
import { passFolderOf } from '../campaign/folders.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { filledIn } from '../confined.ts';
import { writeSources } from '../harness/sources.ts';
import { suiteOf } from '../splits/suites.ts';
import { asJson } from '../user-files.ts';
import { identityWith, manifestFile, manifestOf } from './identity.ts';
import { type Found, putFound, survey, taskOf } from './ingest.ts';
import { duePasses, readPasses } from './results.ts';

function pathsOf({ state }: OpenCampaign, pass: Pass) {
  const within = (name: string) => join(passFolderOf(state, pass), name);
  return { harness: within('harness'), split_file: within('suite.json'), results_root: within('results') };
}

/** The manifest comes last and stays, so a pass that someone is running is not laid out under them. */
export async function layOutPass(campaign: OpenCampaign, pass: Pass, tasks: string[]): Promise<void> {
  const { harness, split_file, results_root } = pathsOf(campaign, pass);
  await writePrivateFile(split_file, asJson(suiteOf(tasks)));
  if (existsSync(join(results_root, manifestFile))) return;
  await writeSources(harness, await campaign.sources(pass.harness));
  await writePrivateFile(join(results_root, manifestFile), asJson(manifestOf(pass)));
}

/** Asks only for the rollouts that are not there yet, for as long as each run of the command adds some. */
export async function runRolloutCommand(campaign: OpenCampaign, item: number): Promise<void> {
  const { rollout } = campaign.settings;
  const pass = campaign.state.plan?.passes[item];
  if (!pass || !rollout.command || campaign.state.passes[pass.id]) return;
  const paths = pathsOf(campaign, pass);
  const command = filledIn(rollout.command, { ...paths, tag: pass.id, repeat: String(item + 1) });
  const grants = {
    read: [...rollout.read, paths.harness, paths.split_file],
    write: [...rollout.write, paths.results_root],
  };
  await layOutPass(campaign, pass, pass.tasks);
  let seen = await survey(paths.results_root, pass);
  while (seen.found.length < pass.tasks.length) {
    const { found, rerun, tree } = seen;
    for (const result of tree.results)
      if (Object.hasOwn(rerun, taskOf(result))) await rm(result.folder, { recursive: true });
    await layOutPass(campaign, pass, Object.keys(rerun));
    const { fault, output } = await campaign.run({
      ...rollout,
      ...grants,
      command,
      directory: paths.harness,
    });
    seen = await survey(paths.results_root, pass);
    if (seen.found.length <= found.length)
      throw new UsageError(
        `rollout.command ${fault ?? 'ended'}, and added nothing to ${pass.id}. ${Object.values(seen.rerun)[0]}\n${output}`.trim(),
      );
  }
  const identity = await identityWith(campaign.state.identity, pass, paths.results_root, seen.tree, false);
  const hash = await putFound(campaign, pass, seen.found);
  await campaign.change(({ passes }) => ({ identity, passes: { ...passes, [pass.id]: hash } }));
  await rm(paths.harness, { recursive: true });
}

function chosenPasses(campaign: OpenCampaign, roots: Record<string, string>): [Pass, string][] {
  const { state } = campaign;
  const due = state.agent ? [] : duePasses(state);
  if (due.length === 0)
    throw new UsageError(`${state.name} waits for no rollouts. See "reprise optimize status ${state.name}".`);
  if (Object.keys(roots).length === 0) return due.map((pass) => [pass, pathsOf(campaign, pass).results_root]);
  return Object.entries(roots).map(([id, root]) => {
    const pass = due.find((each) => each.id === id);
    if (pass) return [pass, root];
    throw new UsageError(
      `"${id}" is not a pass that is due. These are: ${due.map((each) => each.id).join(', ')}.`,
    );
  });
}

/** Takes all the named passes or none, so that a wrong folder leaves no trace. */
export async function ingest(
  campaign: OpenCampaign,
  roots: Record<string, string>,
  vouched: boolean,
): Promise<{ ingested: string[]; rerun: Rerun }> {
  const { store, state } = campaign;
  const earlier = await readPasses(store, state, Object.keys(state.passes));
  const counted = new Set(earlier.map(({ fingerprint }) => fingerprint));
  const surveys: { pass: Pass; found: Found[] }[] = [];
  const rerun: Rerun = {};
  let { identity } = state;
  for (const [pass, root] of chosenPasses(campaign, roots)) {
    const { tree, found, rerun: lacking } = await survey(root, pass);
    identity = await identityWith(identity, pass, root, tree, vouched);
    for (const { task, fingerprint } of found) {
      if (counted.has(fingerprint))
        lacking[task] = `${root} holds a run of it that another pass has too. Each pass needs a new one.`;
      counted.add(fingerprint);
    }
    if (Object.keys(lacking).length > 0) rerun[pass.id] = lacking;
    surveys.push({ pass, found });
  }
  if (Object.keys(rerun).length > 0) return { ingested: [], rerun };
  const made: Record<string, string> = {};
  for (const { pass, found } of surveys) made[pass.id] = await putFound(campaign, pass, found);
  await campaign.change(({ passes }) => ({ identity, passes: { ...made, ...passes } }));
  return { ingested: Object.keys(made), rerun };
}
