import { join } from 'node:path';
import { SpecFile } from '../../activities/evaluate/spec-file.ts';
import { type Casting, readSuite } from '../../activities/evaluate/suite/suite-specs.ts';
import {
  lastSummaryName,
  nightlyFolder,
  nightlyName,
  suiteKey,
} from '../../activities/evaluate/suite/suites.ts';
import { getNamed, namesIn, removeName, updateNamed } from '../../activities/store/named.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { modelName } from '../../artifacts-schema/model.ts';
import type { suiteOperations } from '../../artifacts-schema/operations/evaluations.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { secretVariable } from '../../artifacts-schema/secrets.ts';
import { SuiteFile, type SuiteOptions, SuiteSchedule } from '../../artifacts-schema/suite.ts';
import { sessionVariables } from '../environment.ts';
import { callerFor } from '../lab.ts';
import type { Stack } from '../stack/stack.ts';
import { setUpAgent } from './agent.ts';
import { checkWritable, placeEpisodes, reachTargets } from './evaluation-targets.ts';
import { type Opening, openEvaluation } from './evaluations.ts';
import { readRunnable } from './run.ts';
import { nextTimeOf, removeTimes, setTimes } from './schedule-times.ts';
import { secretsFor } from './secrets.ts';
import { setUpSolo } from './solo.ts';
import { startWorkflow } from './starting.ts';

// Each episode gives its run the keys under its own id.
const keyHolder = 'episode';
const suiteHorizon = 5;

async function castingFor(stack: Stack, caller: Caller, choice: SuiteOptions['agent']): Promise<Casting> {
  const agent = await setUpAgent(stack, caller, keyHolder, choice);
  return {
    store: stack.store,
    agent,
    async readPack(name) {
      const found = await readRunnable(stack, name, agent !== undefined);
      const [needed] = secretsFor(found.pack, {}, caller).secretsNeeded;
      if (needed) throw new UsageError(`"${name}" has a secret. Set ${secretVariable(needed)}.`);
      return found;
    },
    async solo(instruction) {
      const { run: model, limits, harness } = choice;
      const solo = {
        instruction,
        platform: 'x11',
        model,
        limits,
        harness,
        horizon: suiteHorizon,
        evidence: {},
      } as const;
      return { kind: 'run', values: {}, ...(await setUpSolo(stack, caller, keyHolder, solo)) };
    },
  };
}

/** Checks everything, and touches nothing but the folder for the results. */
async function planSuite(stack: Stack, caller: Caller, options: SuiteOptions): Promise<Omit<Opening, 'id'>> {
  const file = await SpecFile.read(options.file, SuiteFile);
  const casting = await castingFor(stack, caller, options.agent);
  const { specs: read, schedule } = await readSuite(file, options, casting).finally(() =>
    stack.work.models.forget(keyHolder),
  );
  const { specs, targets } = placeEpisodes(stack, read, options, file.content);
  const lacking = specs
    .flatMap(({ player }) => (player.kind === 'command' ? player.secrets : []))
    .find((name) => !caller.secrets[name] && !caller.environment[name]);
  if (lacking) throw new UsageError(`An agent of the suite needs ${lacking}. Set it.`);
  await reachTargets(stack, caller, { targets });
  await checkWritable(options.out);
  const { id: name } = file.content;
  const key = suiteKey(options.file, name, casting.agent && modelName(casting.agent.recovery));
  const suite = { key, previous: await stack.store.resolve(lastSummaryName(key)) };
  return { kind: 'suite', name, specs, schedule, targets, suite, out: options.out };
}

export async function openNightly(stack: Stack, schedule: SuiteSchedule, id: string): Promise<void> {
  const caller = callerFor(stack, schedule.id, schedule.variables);
  const options = { ...schedule.options, out: join(schedule.options.out, id) };
  await openEvaluation(stack, caller, { ...(await planSuite(stack, caller, options)), id, unattended: true });
}

const listed = async (stack: Stack, { id, name, cron, last, options }: SuiteSchedule) => ({
  ...{ id, name, cron, last, file: options.file },
  next: await nextTimeOf(stack, id),
});

export async function listNightlies(stack: Stack) {
  const ids = await namesIn(stack.store, nightlyFolder);
  const schedules = await Promise.all(ids.map((id) => getNamed(stack.store, SuiteSchedule, nightlyName(id))));
  return Promise.all(schedules.filter((found) => found !== undefined).map((found) => listed(stack, found)));
}

/** Says whether there was one. */
export async function removeNightly(stack: Stack, id: string): Promise<boolean> {
  if (!(await stack.store.resolve(nightlyName(id)))) return false;
  await removeTimes(stack, id);
  await removeName(stack.store, nightlyName(id));
  stack.work.evaluations.callers.delete(id);
  return true;
}

export const suiteService = (stack: Stack, caller: Caller): Handlers<typeof suiteOperations> => ({
  async startSuite({ id, options }) {
    const { plan } =
      (await stack.work.evaluations.find(id)) ??
      (await openEvaluation(stack, caller, { ...(await planSuite(stack, caller, options)), id }));
    await startWorkflow(stack, 'runEvaluation', { workflowId: id, summary: plan.name, args: [id] });
    return { episodes: plan.schedule.length, targets: plan.targets, url: stack.webUrlOf(id) };
  },

  async scheduleSuite({ options, cron, timeZone, webhook }) {
    const { homeQueue, store, work } = stack;
    const { name } = await planSuite(stack, caller, options);
    const id = `nightly-${suiteKey(homeQueue, options.file).slice(0, 8)}`;
    await setTimes(stack, 'runNightlySuite', { id, cron, timeZone });
    const variables = sessionVariables(caller.environment);
    const schedule: SuiteSchedule = {
      ...{ format: 'reprise.suite-schedule', version: 1 },
      ...{ id, name, cron, options, webhook, homeQueue, variables },
    };
    await updateNamed(store, SuiteSchedule, nightlyName(id), () => schedule);
    work.evaluations.callers.set(id, caller);
    return listed(stack, schedule);
  },
});
