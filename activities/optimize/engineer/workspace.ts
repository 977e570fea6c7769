import { existsSync } from 'node:fs';
import { lstat, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { Proposal } from '../../../artifacts-schema/optimize/attempt.ts';
import { phaseOf } from '../../../artifacts-schema/optimize/status.ts';
import { readPlainJson, readPlainText } from '../../result-trees/plain-files.ts';
import { writePrivateFile } from '../../store/private-files.ts';
import { workspaceOf } from '../campaign/folders.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { filledIn } from '../confined.ts';
import { editsBetween, readSources, shownOf, writeSources } from '../harness/sources.ts';
import { parsedAs } from '../user-files.ts';
import { briefOf, rules, standingOf } from './brief.ts';
import { handInEdit, handInProposal, sendBack } from './hand-in.ts';

function pathsOf({ state }: OpenCampaign) {
  const workspace = workspaceOf(state);
  const within = (name: string) => join(workspace, name);
  return {
    workspace,
    brief: within('BRIEF.md'),
    candidate: within('harness'),
    proposal: within('proposal.json'),
  };
}

const shownSources = async (campaign: OpenCampaign) =>
  shownOf(await campaign.sources(campaign.attempt.base), campaign.settings.harness);

/** Writes the brief anew, and leaves the Engineer's own files as they are. */
export async function layOutWorkspace(campaign: OpenCampaign): Promise<void> {
  const { workspace, brief, candidate } = pathsOf(campaign);
  if (!existsSync(candidate)) {
    // Outside the Engineer's reach until it is whole.
    await writeSources(`${workspace}.partial`, await shownSources(campaign));
    await writePrivateFile(join(workspace, 'SKILL.md'), await campaign.studio.readSkill());
    await rename(`${workspace}.partial`, candidate);
  }
  const how = 'SKILL.md, beside this file, says which files to write. The source is in harness/.';
  const parts = ['# Brief', rules, how, standingOf(campaign.attempt), await briefOf(campaign)];
  await writePrivateFile(brief, `${parts.join('\n\n')}\n`);
}

/** What is wrong with these files is the Engineer's to repair. */
async function readWork(campaign: OpenCampaign): Promise<() => Promise<string[]>> {
  const { workspace, candidate, proposal: path } = pathsOf(campaign);
  if (!(await lstat(candidate).catch(() => undefined))?.isDirectory())
    throw new UsageError(`${candidate} is not a folder.`);
  const edits = editsBetween(
    await shownSources(campaign),
    await readSources(candidate, campaign.settings.harness),
  );
  if (campaign.attempt.proposal) {
    const report = (await readPlainText(join(workspace, 'REPORT.md'))) ?? '';
    return () => handInEdit(campaign, edits, report);
  }
  const [edited] = Object.keys(edits);
  if (edited)
    throw new UsageError(
      `${join(candidate, edited)} was changed before the proposal was frozen. Put it back, or abort the attempt.`,
    );
  const written = await readPlainJson(path);
  if (written === undefined) throw new UsageError(`There is no ${path}.`);
  const proposal = parsedAs(Proposal, written, path, 'a proposal');
  return () => handInProposal(campaign, proposal);
}

/** Takes the proposal, or once that is frozen the edit, and gives its faults. */
export async function takeWork(campaign: OpenCampaign): Promise<string[]> {
  const handIn = await readWork(campaign).catch((error: unknown) => {
    if (error instanceof UsageError) return () => sendBack(campaign, [error.message]);
    throw error;
  });
  const faults = await handIn();
  if (phaseOf(campaign.state) === 'engineering') await layOutWorkspace(campaign);
  return faults;
}

/** The command sees its workspace and its grants. Until its proposal is frozen, it cannot write to the harness. */
export async function runEngineerCommand(campaign: OpenCampaign): Promise<void> {
  const { engineer } = campaign.settings;
  if (phaseOf(campaign.state) !== 'engineering' || !engineer.command) return;
  const paths = pathsOf(campaign);
  await layOutWorkspace(campaign);
  const { fault, output } = await campaign.run({
    ...engineer,
    command: filledIn(engineer.command, { ...paths, stage: campaign.attempt.proposal ? 'edit' : 'propose' }),
    directory: paths.workspace,
    read: [...engineer.read, ...(campaign.attempt.proposal ? [] : [paths.candidate])],
    write: [...engineer.write, paths.workspace],
  });
  if (fault) throw new UsageError(`engineer.command ${fault}.\n${output}`.trim());
  await takeWork(campaign);
}
