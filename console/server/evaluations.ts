import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Verdict } from '../../artifacts-schema/episode.ts';
import { resultsFolder } from '../../artifacts-schema/evaluation-text.ts';
import { EvaluationId, EvaluationKind } from '../../artifacts-schema/evaluation.ts';
import { studyOperations } from '../../artifacts-schema/operations/studies.ts';
import { SuiteOptions } from '../../artifacts-schema/suite.ts';
import * as evaluations from '../../workers/client/evaluations.ts';
import { workflowLink } from '../../workers/client/runs.ts';
import { askUntilAnswered, callStack } from '../../workers/client/session.ts';
import { checkStudyFile, plotsOf, reportStudy, sectionsOf, summaryOf } from '../../workers/client/studies.ts';
import { endpoint, page } from './endpoint.ts';
import { keepFollowing } from './following.ts';

const identified = z.strictObject({ id: z.string() });
/** A relative path starts from the folder that the console was started in. */
const Spec = z.strictObject({ file: z.string().min(1), target: z.string().optional() });

const follow = (id: string) => keepFollowing((options) => callStack('followEvaluation', { id }, options));

export const evaluationApi = {
  evaluations: endpoint(
    z.strictObject({ ...page, kind: EvaluationKind }),
    async ({ kind, offset, limit }) => {
      const all = await evaluations.listEvaluations(kind);
      return { listed: all.slice(offset, offset + limit), total: all.length };
    },
  ),
  evaluation: endpoint(
    identified.extend({ ...page, verdict: z.enum([...Verdict.options, 'notRun']).optional() }),
    async ({ id, verdict, offset, limit }) => {
      const { episodes, ...progress } = await evaluations.showEvaluation(id);
      const chosen = episodes.filter(({ result }) => !verdict || (result?.verdict ?? 'notRun') === verdict);
      const url = progress.driver && (await workflowLink(progress.driver));
      return { ...progress, url, episodes: chosen.slice(offset, offset + limit), total: chosen.length };
    },
  ),
  episode: endpoint(identified.extend({ number: z.int() }), ({ id, number }) =>
    evaluations.showEpisode(id, number),
  ),
  studyReport: endpoint(identified, async ({ id }) => {
    const { report } = await reportStudy(id);
    return { summary: summaryOf(report), plots: plotsOf(report), sections: sectionsOf(report) };
  }),
  suiteSummary: endpoint(identified, async ({ id }) => (await evaluations.suiteResults(id)).summary),

  startSuite: endpoint(
    Spec.extend({ id: EvaluationId, agent: SuiteOptions.shape.agent }),
    async ({ id, ...given }) => {
      const file = resolve(given.file);
      const out = resolve(join(resultsFolder, await evaluations.checkSuiteFile(file), id));
      await askUntilAnswered(() =>
        callStack('startSuite', { id, options: { ...given, file, out, packs: {} } }),
      );
      follow(id);
    },
  ),
  planStudy: endpoint(Spec, async ({ file, target }) => {
    await checkStudyFile(resolve(file));
    return callStack('planStudy', { file: resolve(file), target, packs: {}, only: [] });
  }),
  startStudy: endpoint(studyOperations.startStudy.request, async (request) =>
    follow((await askUntilAnswered(() => callStack('startStudy', request))).id),
  ),
};
