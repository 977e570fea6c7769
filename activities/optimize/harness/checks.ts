import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Edits } from '../../../artifacts-schema/optimize/attempt.ts';
import { makePrivateFolder } from '../../store/private-files.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { idOf } from '../splits/suites.ts';
import { changesBetween } from './changes.ts';
import { level0 } from './level-0.ts';
import { smokeSituations } from './smoke.ts';
import { isOurs, putSources, shownOf, type Sources, withEdits, writeSources } from './sources.ts';

const parsePython = [
  'python3',
  '-I',
  '-c',
  'import ast, sys\nfor path in sys.argv[1:]: ast.parse(open(path, "rb").read(), path)',
];

/** On a copy without the hidden files, since the Engineer reads what the commands print. */
async function commandFaults(
  campaign: OpenCampaign,
  sources: Sources,
  commands: string[][],
): Promise<string[]> {
  if (commands.length === 0) return [];
  const { harness } = campaign.settings;
  await makePrivateFolder(campaign.state.folder);
  const directory = await mkdtemp(join(campaign.state.folder, 'check-'));
  try {
    await writeSources(directory, shownOf(sources, harness));
    for (const command of commands) {
      const grants = { read: harness.read, write: [directory], env: ['PATH'] };
      const { fault, output } = await campaign.run({
        command,
        directory,
        seconds: harness.checkSeconds,
        ...grants,
      });
      if (fault) return [`${command[0]} ${fault}:\n${output}`];
    }
    return [];
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

async function smokeFaults({ store, settings, studio }: OpenCampaign, sources: Sources): Promise<string[]> {
  try {
    const hash = await putSources(store, settings, sources);
    for (const situation of smokeSituations) await studio.harnesses.decide(hash, situation);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** The checks that run the harness's code. */
export async function level1(campaign: OpenCampaign, sources: Sources): Promise<string[]> {
  const faults = isOurs(campaign.settings) ? await smokeFaults(campaign, sources) : [];
  return faults.length > 0 ? faults : commandFaults(campaign, sources, campaign.settings.harness.checks);
}

/** L0 and then L1, as faults that name their level. */
export async function checkEdits(campaign: OpenCampaign, edits: Edits): Promise<string[]> {
  const { settings, tasks } = campaign;
  const base = await campaign.sources(campaign.state.harness);
  const sources = withEdits(base, edits);
  const changes = changesBetween(base, sources);
  const ids = [...tasks.search, ...tasks.validation, ...tasks.test].map(({ task }) => idOf(task));
  const python = changes.filter(({ path, text }) => path.endsWith('.py') && text).map(({ path }) => path);
  let faults = await level0(changes, settings, ids);
  if (faults.length === 0 && python.length > 0)
    faults = await commandFaults(campaign, sources, [[...parsePython, ...python]]);
  if (faults.length > 0) return faults.map((fault) => `L0: ${fault}`);
  return (await level1(campaign, sources)).map((fault) => `L1: ${fault}`);
}
