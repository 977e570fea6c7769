import type { AgentSetup, Evidence } from '../../../artifacts-schema/agent.ts';
import type { Player } from '../../../artifacts-schema/episode.ts';
import { judgementsIn } from '../../../artifacts-schema/pack.ts';
import type { Arm } from '../../../artifacts-schema/study/manifest.ts';
import { isSolo } from '../../../artifacts-schema/study/spec.ts';
import type { Briefings } from '../../agent/briefing.ts';
import { packPlayer } from '../players.ts';
import type { Entries } from '../spec-entries.ts';
import { evidenceFor, type PlannedCondition } from './conditions.ts';
import { type Estimate, estimateOf, free } from './cost-estimate.ts';
import type { Design } from './design.ts';
import { asLack, type Gaps, Lack } from './gaps.ts';
import type { Source } from './sources.ts';
import type { StudyTask } from './study-tasks.ts';

/** The study's one model, which only the worker can set up. */
export type StudyModel = {
  agent: AgentSetup;
  solo: (instruction: string, evidence: Evidence) => Promise<Player>;
  briefings: Briefings;
};

export type Casting = { design: Design; entries: Entries; model?: StudyModel };
export type Role = { task: StudyTask; condition: PlannedCondition; source?: Source; timeoutSeconds: number };
export type Cast = { player: Player; estimate: Estimate };

export function armOf({ id, mode }: PlannedCondition, source?: Source): Arm {
  const { lineage, revision, trace, humanCosts = [] } = source ?? {};
  const evidence = isSolo(mode) ? evidenceFor(mode, source ?? {}) : undefined;
  return { condition: id, pack: lineage?.pack.name, revision, trace, evidence, humanCosts };
}

async function runnerOf({ task, source }: Role, agent?: AgentSetup): Promise<Cast> {
  const { lineage } = source!;
  const judgements = judgementsIn(lineage.pack);
  if (!agent && judgements.length > 0)
    throw new Lack(
      'taskpack_unfit',
      `"${lineage.pack.name}" needs judgement at ${judgements.join(', ')}, so it cannot run with no model. Leave the task out of this condition with include_task_tags.`,
    );
  const player = packPlayer(lineage, { ofTask: task.parameters }, agent);
  return { player, estimate: agent ? estimateOf(agent, []) : free };
}

/** Nothing if it needs the model and that is not available, which is a gap of the whole study. */
export async function cast(
  { design: { file }, entries, model }: Casting,
  role: Role,
): Promise<Cast | undefined> {
  const { task, condition, source, timeoutSeconds } = role;
  const { mode, entry, index } = condition;
  if (entry.agent) {
    const { agent } = entry;
    const player = await file.at(['conditions', index, 'agent'], () => entries.agent(agent, timeoutSeconds));
    return { player: { ...player, trace: source?.trace }, estimate: free };
  }
  if (mode === 'model_free') return runnerOf(role).catch(asLack('taskpack_unfit'));
  if (!model) return undefined;
  if (mode === 'hybrid') return runnerOf(role, model.agent).catch(asLack('taskpack_unfit'));
  const { instruction } = task;
  if (instruction === undefined)
    throw new Lack('task_missing', 'A model needs to be told what to do. Give the task an instruction.');
  const evidence = evidenceFor(mode, source ?? {});
  const player = await file.at(['tasks', task.index], () => model.solo(instruction, evidence));
  const solo = { horizon: file.content.plan_horizon, evidence };
  return { player, estimate: estimateOf({ ...model.agent, solo }, await model.briefings.of(evidence)) };
}

/** A difference between conditions means something only if they rest on one demonstration. */
export function compareArms(task: string, arms: (Arm & PlannedCondition)[], gaps: Gaps): void {
  const flag = (found: Arm[], ...gap: [Parameters<Gaps['add']>[0], string]) =>
    found.forEach(({ condition }) => gaps.add(...gap, { task, condition }));
  const matched = arms.filter(({ mode, trace }) => trace && mode !== 'mismatched_trace');
  const traces = new Set(matched.map(({ trace }) => trace));
  if (traces.size > 1)
    flag(
      matched,
      'traces_differ',
      'The compared packs come from different recordings. Compile them all from one, with "reprise compile NAME --trace HASH".',
    );
  const same = arms.filter(({ mode, trace }) => mode === 'mismatched_trace' && traces.has(trace));
  flag(
    same,
    'mismatched_trace_is_same',
    "The mismatched trace is the task's own. Name a pack of another family.",
  );
  const compiled = arms.filter(({ mode, revision }) => mode === 'compiled' && revision);
  const twins = compiled.filter((arm) =>
    compiled.some((other) => other !== arm && other.revision === arm.revision),
  );
  flag(
    twins,
    'compile_variants_identical',
    'The review changed nothing, so these conditions are the same. Keep one of them.',
  );
}
