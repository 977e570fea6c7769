import { randomUUID } from 'node:crypto';
import type { StudyModel } from '../../activities/evaluate/study/arms.ts';
import type { Design } from '../../activities/evaluate/study/design.ts';
import { asLack, type Gaps, Lack } from '../../activities/evaluate/study/gaps.ts';
import { setUpNamedModel } from '../../activities/models/setup.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { StudyManifest } from '../../artifacts-schema/study/manifest.ts';
import { needsModel } from '../../artifacts-schema/study/spec.ts';
import type { Stack } from '../stack/stack.ts';
import { setUpAgent } from './agent.ts';
import { setUpSolo } from './solo.ts';

type Policy = NonNullable<StudyManifest['policy']>;
type Chosen = { model?: StudyModel; policy?: Policy };

// Each episode gives its run the keys under its own id, so this only has to be the same in every plan.
const keyHolder = 'episode';
const off = { model: 'none' };

/** The environment's models are not looked at, so nothing but the file and the command decides. */
async function policyOf({ file, options }: Design, caller: Caller): Promise<Policy> {
  const {
    model: written,
    schema_version,
    reasoning_effort,
    plan_horizon,
    max_actions,
    max_calls,
    harness,
  } = file.content;
  // Trace2Task reaches its models through Codex.
  const stated = written && schema_version === '0.1' && !written.includes('/') ? `codex/${written}` : written;
  const model = options.model ?? stated;
  if (model === undefined)
    throw new Lack(
      'model_unavailable',
      'These conditions need a model. Name one in the file, or with --model.',
    );
  const effort = options.effort ?? reasoning_effort;
  const check = () => setUpNamedModel(model, effort, caller);
  if ((options.model ?? options.effort) === undefined) await file.at(['model'], check);
  else check();
  return {
    model,
    effort,
    planHorizon: plan_horizon,
    maxActions: max_actions,
    maxCalls: max_calls,
    harness: options.harness ?? harness,
  };
}

async function setUp(stack: Stack, caller: Caller, holder: string, policy: Policy): Promise<StudyModel> {
  // An empty effort keeps the environment's own from being used.
  const model = { model: policy.model, effort: policy.effort ?? '' };
  const [limits, { harness, planHorizon: horizon }] = [
    { calls: policy.maxCalls, actions: policy.maxActions },
    policy,
  ];
  const agent = await setUpAgent(stack, caller, holder, {
    run: model,
    recovery: off,
    strong: off,
    limits,
    harness,
  }).catch(asLack('model_unavailable'));
  return {
    agent: { ...agent!, keyHolder },
    briefings: stack.work.briefings,
    async solo(instruction, evidence) {
      const choice = {
        instruction,
        platform: 'x11',
        model,
        limits,
        harness: agent!.harness,
        horizon,
        evidence,
      } as const;
      const found = await setUpSolo(stack, caller, holder, choice);
      return { kind: 'run', values: {}, ...found, agent: { ...found.agent, keyHolder } };
    },
  };
}

/** One model, effort, horizon, budget and harness for every condition, and no stronger model to escalate to. */
export async function withStudyModel<T>(
  stack: Stack,
  caller: Caller,
  design: Design,
  gaps: Gaps,
  use: (chosen: Chosen) => Promise<T>,
): Promise<T> {
  if (!design.conditions.some(({ mode }) => needsModel(mode))) return use({});
  const holder = randomUUID();
  try {
    const stated = await gaps.noting({}, () => policyOf(design, caller));
    const model = stated && (await gaps.noting({}, () => setUp(stack, caller, holder, stated)));
    return await use({ model, policy: stated && { ...stated, harness: model?.agent.harness } });
  } finally {
    stack.work.models.forget(holder);
  }
}
