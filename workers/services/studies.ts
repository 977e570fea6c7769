import { join } from 'node:path';
import { isUnderWay } from '../../activities/evaluate/evaluations.ts';
import { changedAmong } from '../../activities/evaluate/frozen-files.ts';
import { writeFiles } from '../../activities/evaluate/outputs.ts';
import { SpecFile } from '../../activities/evaluate/spec-file.ts';
import { checkoutOf } from '../../activities/evaluate/study/checkout.ts';
import { designStudy } from '../../activities/evaluate/study/design.ts';
import { freezeStudy, type FrozenStudy } from '../../activities/evaluate/study/freeze-study.ts';
import { Gaps } from '../../activities/evaluate/study/gaps.ts';
import { planFiles, readinessOf } from '../../activities/evaluate/study/plan-files.ts';
import { redoLost } from '../../activities/evaluate/study/redo.ts';
import { readStudy, studyIdOf, studyName } from '../../activities/evaluate/study/studies.ts';
import { updateNamed } from '../../activities/store/named.ts';
import { getArtifact, putArtifact } from '../../activities/store/store.ts';
import type { EpisodeSpec } from '../../artifacts-schema/episode.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { resultsFolder } from '../../artifacts-schema/evaluation-text.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { studyOperations } from '../../artifacts-schema/operations/studies.ts';
import { workflowTaskTimeout } from '../../artifacts-schema/run-progress.ts';
import { StudyManifest } from '../../artifacts-schema/study/manifest.ts';
import { StudyFile, type StudyOptions } from '../../artifacts-schema/study/spec.ts';
import { installation } from '../installation.ts';
import type { Stack } from '../stack/stack.ts';
import { checkWritable, placeEpisodes, reachTargets } from './evaluation-targets.ts';
import { openEvaluation, settle } from './evaluations.ts';
import { awaitClosing, startWorkflow } from './starting.ts';
import { withStudyModel } from './study-model.ts';

const workflowType = 'runStudy';

async function freeze(stack: Stack, caller: Caller, options: StudyOptions): Promise<FrozenStudy> {
  const design = await designStudy(await SpecFile.read(options.file, StudyFile), options);
  const { target = 'sandbox', sandboxes } = design.file.content;
  const place = (specs: EpisodeSpec[]) => placeEpisodes(stack, specs, options, { target, sandboxes });
  const [gaps, reprise] = [new Gaps(), await checkoutOf(stack.store, installation, 'package.json')];
  return withStudyModel(stack, caller, design, gaps, ({ model, policy }) =>
    freezeStudy({ design, evaluations: stack.work.evaluations, gaps, model }, { place, reprise, policy }),
  );
}

const temporalCommand = ({ server, controlQueue }: Stack, id: string, name: string) => [
  ...['temporal', 'workflow', 'start', '--address', server.address, '--namespace', server.namespace],
  ...['--task-queue', controlQueue, '--type', workflowType, '--workflow-id', id],
  ...['--task-timeout', workflowTaskTimeout, '--input', JSON.stringify(name)],
];

export const studyService = (stack: Stack, caller: Caller): Handlers<typeof studyOperations> => ({
  async planStudy(options) {
    const { store, work } = stack;
    const study = await freeze(stack, caller, options);
    const { name, episodes, ready, runnable, gaps, cost } = study.manifest;
    const manifest = await putArtifact(store, StudyManifest, study.manifest);
    const id = studyIdOf(name, manifest);
    const out = options.out ?? join(caller.directory, resultsFolder, name, id);
    await checkWritable(out);
    await writeFiles(out, await planFiles(store, study));
    if (study.plan) {
      await openEvaluation(stack, caller, {
        ...study.plan,
        id,
        kind: 'study',
        name,
        manifest,
        out,
        capUsd: cost.capUsd ?? undefined,
      });
      await work.evaluations.change(id, () => ({ out }));
    }
    await updateNamed(store, StudyManifest, studyName(name), () => study.manifest);
    const argv = study.plan && temporalCommand(stack, id, name);
    return {
      name,
      id,
      manifest,
      out,
      episodes,
      ready,
      runnable,
      gaps,
      cost,
      argv,
      summary: readinessOf(study.manifest),
    };
  },

  async startStudy({ name, capUsd, redoLost: redoes }, { signal }) {
    const { evaluations } = stack.work;
    const { id, plan } = await readStudy(evaluations, name);
    if (!plan.manifest) throw new UsageError(`${id} is not a study.`);
    const { files, gaps } = await getArtifact(stack.store, StudyManifest, plan.manifest);
    const [changed] = await changedAmong(files);
    if (changed)
      throw new UsageError(
        `${changed} has changed since the plan froze it. Put it back, or plan the study again.`,
      );
    const unpriced = gaps.find(({ code }) => code === 'cost_unknown');
    if (capUsd !== undefined && unpriced)
      throw new UsageError(`${unpriced.message} Then plan the study again.`);
    await settle(stack, id);
    const evaluation = await evaluations.read(id);
    const isRunning = isUnderWay(evaluation.state);
    if (redoes && isRunning) throw new UsageError(`${id} is running. Stop it before --redo-lost.`);
    evaluations.callers.set(id, caller);
    if (capUsd !== undefined) await evaluations.change(id, () => ({ capUsd }));
    if (!isRunning) {
      // One that was stopped may still be winding down.
      if (evaluation.state.driver) await awaitClosing(stack, evaluation.state.driver, signal);
      await reachTargets(stack, caller, plan);
      if (redoes) await redoLost(evaluations, evaluation);
      await startWorkflow(stack, workflowType, {
        workflowId: id,
        summary: plan.name,
        args: [id],
        again: true,
      });
    }
    const url = stack.webUrlOf(isRunning ? (evaluation.state.driver ?? id) : id);
    return { id, out: evaluation.state.out, episodes: plan.schedule.length, targets: plan.targets, url };
  },
});
