import { z } from 'zod';
import { longestHorizon } from '../agent.ts';
import { GateName } from './gate.ts';

const text = z.string().min(1).max(4000);
const texts = z.array(text).max(200).default([]);
const Argv = z.array(z.string().max(100_000)).min(1).max(200);
const count = (usual: number, most: number) => z.int().min(1).max(most).default(usual);

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

/** What a confined program may reach, beyond the system's own folders. `env` names variables to pass on. */
const Grants = z.strictObject({ read: texts, write: texts, env: texts, network: z.boolean().default(false) });
export type Grants = z.infer<typeof Grants>;

/** The capability manifest. Paths are globs from the harness's root, and a folder stands for all that it holds. */
export const Capabilities = z.strictObject({
  /** Absent for the harness that Reprise ships. */
  root: text.optional(),
  editable: z.array(text).max(200).default(['**']),
  create: z.array(text).max(200).default(['**']),
  readOnly: texts,
  /** Rollouts get these, and the Engineer and the checks do not. */
  hidden: texts,
  /** Not part of the harness at all. */
  skip: texts,
  forbidden: z.array(text.refine(isPattern, 'expected a regular expression')).max(200).default([]),
  maxFiles: count(8, 1000),
  maxLines: count(800, 100_000),
  checks: z.array(Argv).max(20).default([]),
  checkSeconds: count(300, 86_400),
  /** Folders that the checks may read, such as a Python environment. */
  read: texts,
  invariants: texts,
});
export type Capabilities = z.infer<typeof Capabilities>;

export const roles = ['analyst', 'clusterer', 'engineer', 'validator'] as const;
export type Role = (typeof roles)[number];

const Engineer = Grants.extend({
  backend: z.enum(['api', 'command', 'brief']).default('api'),
  command: Argv.optional(),
  turns: count(80, 500),
  repairs: z.int().min(0).max(20).default(3),
  seconds: count(3600, 86_400),
}).refine(({ backend, command }) => (backend === 'command') === (command !== undefined), {
  path: ['backend'],
  error: '"backend: command" and a "command" go together',
});

/** With a `model`, our own agent on sandboxes. With a `command`, that. With neither, rollouts are ingested. */
const Rollouts = Grants.extend({
  model: text.optional(),
  effort: text.optional(),
  /** Calls of the model, each of which plans up to `horizon` actions. */
  maxSteps: count(15, 1000),
  horizon: count(5, longestHorizon),
  sandboxes: count(1, 16),
  command: Argv.refine(
    (words) => ['{harness}', '{split_file}', '{results_root}'].every((token) => words.includes(token)),
    'expected {harness}, {split_file} and {results_root}, each quoted and as a whole argument',
  ).optional(),
  seconds: count(86_400, 2_000_000),
}).refine(({ model, command }) => !model || !command, {
  path: ['command'],
  error: 'give a "model" for our own agent or a "command", not both',
});

export const Settings = z.strictObject({
  examples: text,
  splits: text,
  harness: Capabilities.prefault({}),
  repeats: count(3, 20),
  rounds: count(10, 100),
  attempts: count(5, 50),
  gate: GateName.default('racing'),
  costLimit: z.number().positive().default(1.5),
  models: z.partialRecord(z.enum(['default', ...roles]), text),
  effort: text.optional(),
  engineer: Engineer.prefault({}),
  rollout: Rollouts.prefault({}),
});
export type Settings = z.infer<typeof Settings>;
