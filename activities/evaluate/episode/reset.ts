import type {
  InfrastructureFailure,
  Program,
  Reset,
  ResetReceipt,
} from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import { resetFiles, verifyFiles } from './declared-files.ts';
import { runProgram } from './programs.ts';
import type { Sitting } from './sitting.ts';
import { setUpEpisode } from './tasks.ts';

/** `work` says what it did and saw, or throws. */
type Chore = { type: string; phase: 'reset' | 'set-up'; work: () => Promise<string> };

async function succeed(sitting: Sitting, what: string, program: Program): Promise<string> {
  const { code, ending } = await runProgram(sitting, program);
  if (code !== 0) throw new Error(`${what} ${ending}`);
  return `${what} exited with 0.`;
}

async function renew(sitting: Sitting): Promise<string> {
  const ground = await sitting.ground();
  await ground.renew(sitting.spec.drift?.screen);
  const windows = await (await ground.agent()).call('windows', {});
  if (windows.length > 0) throw new Error(`The fresh sandbox shows "${windows[0]?.title}".`);
  return 'A fresh sandbox has started, and has no windows.';
}

/** What is declared is verified last, since the task's set-up may undo it or be needed for it. */
function choresOf(sitting: Sitting): Chore[] {
  const { resets, task, drift } = sitting.spec;
  const chore = (type: string, work: Chore['work'], phase: Chore['phase'] = 'reset') => ({
    type,
    phase,
    work,
  });
  const apply = (reset: Reset) => {
    if (reset.type === 'sandbox') return renew(sitting);
    return reset.type === 'files'
      ? resetFiles(sitting, reset)
      : succeed(sitting, 'The reset command', reset.run);
  };
  const verifications = resets.flatMap((reset) => {
    if (reset.type === 'files') return chore('verify', () => verifyFiles(sitting, reset));
    const verify = reset.type === 'command' && reset.verify;
    return verify ? chore('verify', () => succeed(sitting, "The reset's check", verify)) : [];
  });
  const drifting = drift?.command;
  return [
    ...resets.map((reset) => chore(reset.type, () => apply(reset))),
    ...(task ? [chore('set-up', () => setUpEpisode(sitting, task), 'set-up')] : []),
    ...(drifting ? [chore('drift', () => succeed(sitting, 'The drift command', drifting), 'set-up')] : []),
    ...verifications,
  ];
}

/** Leaves its receipt and times in the attempt, and stops at the first thing that fails. */
export async function resetDesktop(sitting: Sitting): Promise<InfrastructureFailure | undefined> {
  const reset: ResetReceipt = { verified: false, steps: [] };
  const started = Date.now();
  for (const { type, phase, work } of choresOf(sitting)) {
    const step = await work().then(
      (detail) => ({ passed: true, detail }),
      (error: unknown) => ({ passed: false, detail: messageOf(error) }),
    );
    sitting.signal.throwIfAborted();
    reset.steps.push({ type, ...step });
    const { setUpMs = 0 } = sitting.jot({}).phases;
    sitting.jot({ reset, phases: { resetMs: Date.now() - started - setUpMs } });
    if (!step.passed) return { phase, message: `The ${phase} failed, so nothing was run. ${step.detail}` };
  }
  sitting.jot({ reset: { ...reset, verified: reset.steps.length > 0 } });
  return undefined;
}
