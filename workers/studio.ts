import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Studio } from '../activities/optimize/campaign/studio.ts';
import { gates } from '../workflows/gates/index.ts';
import { installation } from './installation.ts';
import { callerFor, poolOf } from './lab.ts';
import { openEvaluation } from './services/evaluations.ts';
import type { Stack } from './stack/stack.ts';

export const createStudio = (stack: Stack): Studio => ({
  ...stack.work,
  gates,
  callerOf: (name) => stack.work.campaigns.callers.get(name) ?? callerFor(stack, '', {}),
  async openRollouts(caller, { sandboxes, ...plan }) {
    await openEvaluation(stack, caller, { ...plan, kind: 'rollout', targets: poolOf(sandboxes) });
  },
  readSkill: () => readFile(join(installation, 'docs/harness-engineer/SKILL.md'), 'utf8'),
});
