import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AgentSetup } from '../../../artifacts-schema/agent.ts';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { ModelChoice, ModelSetup } from '../../../artifacts-schema/model.ts';
import { Campaign, CampaignName } from '../../../artifacts-schema/optimize/campaign.ts';
import { roles, Settings } from '../../../artifacts-schema/optimize/settings.ts';
import { TaskSet } from '../../../artifacts-schema/optimize/splits.ts';
import { pathFrom, SpecFile } from '../../evaluate/spec-file.ts';
import { putArtifact, type Store } from '../../store/store.ts';
import { cardOf, isOurs, putSources, readSources } from '../harness/sources.ts';
import { commitmentOf } from '../splits/suites.ts';
import { readTaskSet, tasksOf } from '../splits/task-set.ts';
import { realOrSame } from '../user-files.ts';
import { campaignName } from './campaigns.ts';
import { checkReach, type Places } from './reach.ts';

/** What only the worker can supply. */
export type Founding = Places & {
  store: Store;
  homeQueue: string;
  acceptsUnconfined: boolean;
  shippedHarness: () => Promise<Hash>;
  chooseModel: (choice: ModelChoice) => Promise<ModelSetup | undefined>;
  setUpAgent: (rollout: Settings['rollout'], harness: Hash) => Promise<AgentSetup | undefined>;
};

async function withRealPaths({ content, folder }: SpecFile<Settings>): Promise<Settings> {
  const real = (path: string) => realOrSame(pathFrom(folder, path.replace(/^~(?=\/|$)/, homedir)));
  const all = (paths: string[]) => Promise.all(paths.map(real));
  const { harness, engineer, rollout } = content;
  return {
    ...{ ...content, examples: await real(content.examples), splits: await real(content.splits) },
    harness: { ...harness, root: harness.root && (await real(harness.root)), read: await all(harness.read) },
    engineer: { ...engineer, read: await all(engineer.read), write: await all(engineer.write) },
    rollout: { ...rollout, read: await all(rollout.read), write: await all(rollout.write) },
  };
}

async function seedHarness(settings: Settings, { store, shippedHarness }: Founding): Promise<Hash> {
  const { root, checks } = settings.harness;
  if (!root && !settings.rollout.model)
    throw new UsageError(
      'give harness.root, or give rollout.model to optimise the harness that Reprise ships',
    );
  if (!root) return shippedHarness();
  const sources = await readSources(root, settings.harness);
  if (!sources.has(cardOf(settings)))
    throw new UsageError(
      `${root} needs a ${cardOf(settings)} that describes its loop, its actions and its trajectories`,
    );
  if (!isOurs(settings) && checks.length === 0)
    throw new UsageError('harness.checks needs a command that shows that the harness still starts');
  return putSources(store, settings, sources);
}

async function modelsOf(file: SpecFile<Settings>, { chooseModel }: Founding): Promise<Campaign['models']> {
  const { models: named, effort, engineer } = file.content;
  const models: Campaign['models'] = {};
  for (const role of roles.filter((each) => each !== 'engineer' || engineer.backend === 'api')) {
    const model = named[role] ?? named.default;
    const place = ['models', named[role] ? role : 'default'];
    const setup = model ? await file.at(place, () => chooseModel({ model, effort })) : undefined;
    models[role] = setup ?? file.refuse(['models'], `the ${role} has no model, and there is no default`);
  }
  return models;
}

/** Checks everything, and sends nothing to a model. Tasks and harness are stored, so later changes to their files do not count. */
export async function createCampaign(name: string, founding: Founding): Promise<void> {
  const { store, homeQueue, acceptsUnconfined } = founding;
  const taken = new UsageError(`There is a campaign "${name}" already. Choose another name.`);
  if (!CampaignName.safeParse(name).success)
    throw new UsageError(
      `"${name}" cannot name a campaign. Use up to 64 lower-case letters, digits, - and _.`,
    );
  if (await store.resolve(campaignName(name))) throw taken;
  const file = await SpecFile.read(founding.file, Settings);
  const settings = await withRealPaths(file);
  const runsPrograms =
    !isOurs(settings) || settings.harness.checks.length > 0 || settings.engineer.backend === 'command';
  await checkReach(settings, founding, acceptsUnconfined, runsPrograms);
  const harness = await file.at(['harness'], () => seedHarness(settings, founding));
  const tasks = await readTaskSet(store, settings);
  const campaign = await putArtifact(store, Campaign, {
    format: 'reprise.campaign',
    version: 1,
    ...{ name, createdAt: new Date().toISOString(), settings, acceptsUnconfined, homeQueue },
    folder: join(founding.home, 'campaigns', name),
    models: await modelsOf(file, founding),
    agent: settings.rollout.model
      ? await file.at(['rollout', 'model'], () => founding.setUpAgent(settings.rollout, harness))
      : undefined,
    tasks: await putArtifact(store, TaskSet, tasks),
    testCommitment: commitmentOf(tasksOf(tasks.test)),
    ...{ baselineHarness: harness, harness, identity: {}, passes: {}, ledger: [], evaluations: 0 },
  });
  if (!(await store.swap(campaignName(name), undefined, campaign))) throw taken;
}
