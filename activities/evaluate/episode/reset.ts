import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { InfrastructureFailure, Program, Reset, ResetReceipt } from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import { runProgram } from './programs.ts';
import { inWork, type Sitting } from './sitting.ts';

type Files = Extract<Reset, { type: 'files' }>;

/** `work` says what it did and saw, or throws. */
type Chore = { type: string; phase: 'reset' | 'set-up'; work: () => Promise<string> };

async function succeed(sitting: Sitting, what: string, program: Program): Promise<string> {
  const { code, ending } = await runProgram(sitting, program);
  if (code !== 0) throw new Error(`${what} ${ending}`);
  return `${what} exited with 0.`;
}

async function renew(sitting: Sitting): Promise<string> {
  const ground = await sitting.ground();
  await ground.renew(sitting.spec);
  const windows = await (await ground.agent()).call('windows', {});
  if (windows.length > 0) throw new Error(`The fresh sandbox shows "${windows[0]?.title}".`);
  return 'A fresh sandbox has started, and has no windows.';
}

async function resetFiles(sitting: Sitting, { root, absent, restore }: Files): Promise<string> {
  const ground = await sitting.ground();
  const place = (path: string) => inWork(path, ground);
  const contentOf = (hash: Hash) => sitting.lab.records.store.get(hash);
  const { removed } = await (await ground.agent()).call('resetFiles', {
    root: place(root),
    absent: absent.map(place),
    restore: await Promise.all(
      restore.map(async ({ path, content }) => ({ path: place(path), content: await contentOf(content) })),
    ),
  });
  return `Removed: ${removed.join(', ') || 'nothing'}. Restored: ${restore.map(({ path }) => place(path)).join(', ') || 'nothing'}.`;
}

async function verifyFiles(sitting: Sitting, { root, absent, present, restore }: Files): Promise<string> {
  const ground = await sitting.ground();
  const { call } = await ground.agent();
  const places = (paths: string[]) => paths.map((path) => inWork(path, ground));
  const [unwanted, wanted] = [places(absent), places([...present, ...restore.map(({ path }) => path)])];
  const { found } = await call('findFiles', { root: inWork(root, ground), paths: [...unwanted, ...wanted] });
  const faults = [
    ...unwanted.filter((path) => found.includes(path)).map((path) => `${path} exists.`),
    ...wanted.filter((path) => !found.includes(path)).map((path) => `${path} is missing.`),
  ];
  if (faults.length > 0) throw new Error(faults.join(' '));
  return `${unwanted.length} declared files are absent, and ${wanted.length} are present.`;
}

/** What is declared is verified last, since the task's set-up may undo it or be needed for it. */
function choresOf(sitting: Sitting): Chore[] {
  const { resets, task, drift } = sitting.spec;
  const chore = (type: string, work: Chore['work'], phase: Chore['phase'] = 'reset') => ({ type, phase, work });
  const apply = (reset: Reset) => {
    if (reset.type === 'sandbox') return renew(sitting);
    return reset.type === 'files' ? resetFiles(sitting, reset) : succeed(sitting, 'The reset command', reset.run);
  };
  const setUp = async (hash: Hash) => {
    await (await sitting.ground()).setUp(hash, sitting.signal);
    return "Every step of the task's set-up succeeded.";
  };
  const verifications = resets.flatMap((reset) => {
    if (reset.type === 'files') return chore('verify', () => verifyFiles(sitting, reset));
    const verify = reset.type === 'command' && reset.verify;
    return verify ? chore('verify', () => succeed(sitting, "The reset's check", verify)) : [];
  });
  const drifting = drift?.command;
  return [
    ...resets.map((reset) => chore(reset.type, () => apply(reset))),
    ...(task ? [chore('set-up', () => setUp(task), 'set-up')] : []),
    ...(drifting ? [chore('drift', () => succeed(sitting, 'The drift command', drifting), 'set-up')] : []),
    ...verifications,
  ];
}

/** Leaves its receipt and times in the attempt, and stops at the first thing that fails. */
export async function resetDesktop(sitting: Sitting): Promise<InfrastructureFailure | undefined> {
  const reset: ResetReceipt = { verified: false, steps: [] };
  const phases = { resetMs: 0, setUpMs: 0 };
  for (const { type, phase, work } of choresOf(sitting)) {
    const started = Date.now();
    const step = await work().then(
      (detail) => ({ passed: true, detail }),
      (error: unknown) => ({ passed: false, detail: messageOf(error) }),
    );
    sitting.signal.throwIfAborted();
    reset.steps.push({ type, ...step });
    phases[phase === 'reset' ? 'resetMs' : 'setUpMs'] += Date.now() - started;
    sitting.jot({ reset, phases });
    if (!step.passed) return { phase, message: `The ${phase} failed, so nothing was run. ${step.detail}` };
  }
  sitting.jot({ reset: { ...reset, verified: reset.steps.length > 0 }, phases });
  return undefined;
}
